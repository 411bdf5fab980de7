import { isDeepStrictEqual } from 'node:util';
import { type PackageJson, parsePackageJson } from './package-json.ts';

const TOOL_KEYS = 'jest mocha ava tap c8 nyc babel eslintConfig eslintIgnore prettier xo standard config wireit'.split(
  ' ',
);

/** A new script is harmless unless the package manager runs it unasked. */
function graftScripts(code: PackageJson['scripts'], tests: PackageJson['scripts']): PackageJson['scripts'] {
  const isHook = (name: string): boolean =>
    /^((pre|post)?(install|prepare)|test)$/.test(name) || Object.hasOwn(tests ?? {}, name.replace(/^(pre|post)/, ''));
  const scripts = { ...Object.fromEntries(Object.entries(code ?? {}).filter(([name]) => !isHook(name))), ...tests };
  return Object.keys(scripts).length > 0 ? scripts : code && {};
}

function graftWorkspaces(code: unknown, tests: unknown): unknown {
  if (!Array.isArray(code) || !Array.isArray(tests)) return tests ?? code;
  const onlyGrew =
    tests.every((folder) => code.includes(folder)) &&
    !code.some((folder) => /^!/.test(folder) && !tests.includes(folder));
  return onlyGrew ? code : tests;
}

export function graftPackageJson(codeText: string, testsText: string): string {
  const [code, tests] = [parsePackageJson(codeText), parsePackageJson(testsText)];
  if (!code || !tests) return testsText;
  const parts = {
    ...Object.fromEntries(TOOL_KEYS.map((key) => [key, tests[key]])),
    scripts: graftScripts(code.scripts, tests.scripts),
    workspaces: graftWorkspaces(code.workspaces, tests.workspaces),
  };
  if (Object.entries(parts).every(([key, value]) => isDeepStrictEqual(code[key], value))) return codeText;
  return `${JSON.stringify({ ...code, ...parts }, null, 2)}\n`;
}
