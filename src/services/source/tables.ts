// Files of settings, as nested tables.
import { isDeepStrictEqual } from 'node:util';

export type Table = Record<string, unknown>;

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** The value at a path such as `tool.poetry.name`. */
export function valueAt(table: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (isTable(value) ? value[key] : undefined), table);
}

/** Undefined where the text is no TOML. */
export async function parseToml(text: string): Promise<Table | undefined> {
  const { parse } = await import('smol-toml');
  try {
    return structuredClone(parse(text));
  } catch {
    return undefined;
  }
}

function graftValue(code: unknown, tests: unknown, isForTests: RegExp, path: string): unknown {
  if (isForTests.test(path)) return tests;
  if (!isTable(code ?? tests)) return code;
  const [present, wanted] = [isTable(code) ? code : {}, isTable(tests) ? tests : {}];
  const entries = Object.keys({ ...present, ...wanted })
    .map((key) => [key, graftValue(present[key], wanted[key], isForTests, path ? `${path}.${key}` : key)])
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 || (code && Object.keys(present).length === 0) ? Object.fromEntries(entries) : undefined;
}

/** `code` with the values that `tests` has at each path that matches. Undefined where it has them already. */
export function graftTable(code: Table, tests: Table, isForTests: RegExp): Table | undefined {
  const grafted = graftValue(code, tests, isForTests, '');
  return isDeepStrictEqual(grafted, code) ? undefined : isTable(grafted) ? grafted : {};
}

export async function graftToml(codeText: string, testsText: string, isForTests: RegExp): Promise<string> {
  const [code, tests] = [await parseToml(codeText), await parseToml(testsText)];
  if (!code || !tests) return testsText;
  const grafted = graftTable(code, tests, isForTests);
  return grafted ? (await import('smol-toml')).stringify(grafted) : codeText;
}
