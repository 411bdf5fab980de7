import { posix } from 'node:path';
import { firstLine } from '../../base/text/clip.ts';

/** From a dependency's name to what is asked of it, such as a version. */
type Dependencies = [name: string, wanted: string][];

const LISTS_DEPENDENCIES = /dependenc|^require(s|-dev)?$|^(dev-)?packages$|^overrides$|^resolutions$|^patch$/i;
const LOCKFILE = /^(.*[.-]lock(\.json|\.yaml|b|file)?|go\.sum|npm-shrinkwrap\.json)$/;

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** As in "requests[socks] >= 2". */
function requirement(text: string): Dependencies {
  const [, name, wanted = ''] = text.trim().match(/^([\w@][\w./:@+-]*)(.*)$/) ?? [];
  return name ? [[name, wanted.trim()]] : [];
}

function entriesOf(list: unknown): Dependencies {
  if (Array.isArray(list)) return list.flatMap((item) => (typeof item === 'string' ? requirement(item) : []));
  return Object.entries(isTable(list) ? list : {}).flatMap(([name, wanted]): Dependencies => {
    if (Array.isArray(wanted)) return entriesOf(wanted);
    return [[name, typeof wanted === 'string' ? wanted : JSON.stringify(wanted)]];
  });
}

/** JSON and TOML manifests keep their lists at any depth, under keys that say what they are. */
function inTables(table: unknown): Dependencies {
  return Object.entries(isTable(table) ? table : {}).flatMap(([key, value]) =>
    LISTS_DEPENDENCIES.test(key) && !key.endsWith('Meta') ? entriesOf(value) : inTables(value),
  );
}

function inPom(node: unknown): Dependencies {
  if (typeof node !== 'object' || node === null) return [];
  return Object.entries(node).flatMap(([key, value]): Dependencies => {
    if (key !== 'dependency') return inPom(value);
    return [value].flat().map(({ groupId, artifactId, version = '' }) => [`${groupId}:${artifactId}`, version]);
  });
}

async function readPom(text: string): Promise<Dependencies> {
  const { XMLParser } = await import('fast-xml-parser');
  return inPom(new XMLParser({ parseTagValue: false }).parse(text));
}

function byLine(pattern: RegExp): (text: string) => Dependencies {
  return (text) => [...text.matchAll(pattern)].map(([, name = '', wanted = '']) => [name, wanted.trim()]);
}

const READERS: [RegExp, (text: string) => Dependencies | Promise<Dependencies>][] = [
  [/(^|\/)(package|composer)\.json$/, (text) => inTables(JSON.parse(text))],
  [/(^|\/)((pyproject|Cargo)\.toml|Pipfile)$/, async (text) => inTables((await import('smol-toml')).parse(text))],
  [/(^|\/)pom\.xml$/, readPom],
  [/(^|\/)[\w-]*requirements([\w.-]*|\/.*)\.(txt|in)$/, byLine(/^(\w[\w./:@+-]*)([^#\\\n]*)/gm)],
  [/(^|\/)go\.mod$/, byLine(/^(?:require|replace)?\s+(\S+\.\S+) ([v=].*?)(?:\/\/.*)?$/gm)],
  [/(^|\/)Gemfile$/, byLine(/^\s*gem ['"](.+?)['"],?([^#\n]*)/gm)],
  [/\.gradle(\.kts)?$/, byLine(/['"]([\w.-]+:[\w.-]+):([^'"\s]+)['"]/g)],
];

export function isManifest(path: string): boolean {
  return READERS.some(([name]) => name.test(path));
}

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(posix.basename(path));
}

async function read(path: string, text: string | undefined): Promise<Map<string, string>> {
  const reader = READERS.find(([name]) => name.test(path))?.[1];
  const all = new Map<string, Set<string>>();
  for (const [name, wanted] of (text && (await reader?.(text.replace(/^\uFEFF/, '').replaceAll('\r', '')))) || [])
    all.set(name, (all.get(name) ?? new Set()).add(wanted));
  return new Map([...all].map(([name, wanted]) => [name, [...wanted].sort().join(' and ')]));
}

/** What a manifest's change does to the dependencies. Undefined if it leaves them alone. */
export async function describeDependencies(path: string, before?: string, after?: string): Promise<string | undefined> {
  let [old, now] = [new Map<string, string>(), new Map<string, string>()];
  try {
    [old, now] = [await read(path, before), await read(path, after)];
  } catch {
    return 'It was changed, and Hive cannot read which dependencies it names.';
  }
  const named = (names: string[]): string => names.map((name) => `${name} ${now.get(name) ?? ''}`.trim()).join(', ');
  const parts = {
    Adds: named([...now.keys()].filter((name) => !old.has(name))),
    Changes: named([...now.keys()].filter((name) => old.has(name) && old.get(name) !== now.get(name))),
    Removes: named([...old.keys()].filter((name) => !now.has(name))),
  };
  const sentences = Object.entries(parts).flatMap(([verb, list]) => (list ? `${verb} ${firstLine(list, 300)}.` : []));
  return sentences.join(' ') || undefined;
}
