import { posix } from 'node:path';
import picomatch from 'picomatch';
import { quote } from 'shell-quote';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { type Folder, filesMatching } from '../../source/folder.ts';
import { isPlaceholder, type PackageJson, parsePackageJson } from './package-json.ts';

const globs = z.array(z.string());
const workspaces = z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]);
const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies', 'workspaces'];

const MANAGERS = {
  pnpm: { locks: ['pnpm-lock.yaml'], locked: 'pnpm install --frozen-lockfile', loose: 'pnpm install --no-lockfile' },
  yarn: { locks: ['yarn.lock'], locked: 'yarn install --frozen-lockfile', loose: 'yarn install --no-lockfile' },
  bun: { locks: ['bun.lock', 'bun.lockb'], locked: 'bun install --frozen-lockfile', loose: 'bun install --no-save' },
  npm: {
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    locked: 'npm ci --no-audit --no-fund',
    loose: 'npm install --no-package-lock --no-audit --no-fund',
  },
};
type Manager = keyof typeof MANAGERS;
const MANAGER_NAMES: Manager[] = ['pnpm', 'yarn', 'bun', 'npm'];

function isLocked(folder: Folder, manager: Manager): boolean {
  return MANAGERS[manager].locks.some((lock) => folder.files.has(lock));
}

function managerOf(folder: Folder, manifest: PackageJson | undefined): Manager {
  return (
    MANAGER_NAMES.find((name) => manifest?.packageManager?.startsWith(`${name}@`)) ??
    MANAGER_NAMES.find((name) => isLocked(folder, name)) ??
    (folder.files.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm')
  );
}

function isNewYarn(folder: Folder, manifest: PackageJson | undefined): boolean {
  return folder.files.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(manifest?.packageManager ?? '');
}

function hasTestScript(manifest: PackageJson | undefined): boolean {
  const script = manifest?.scripts?.test?.trim() ?? '';
  return script !== '' && !isPlaceholder(script);
}

export function hasNodeLockfile(folder: Folder): boolean {
  return MANAGER_NAMES.some((name) => isLocked(folder, name));
}

/** The folders of the packages, if this folder is the root of a workspace. */
export async function workspacePackages(folder: Folder): Promise<string[]> {
  const pnpm = await folder.read('pnpm-workspace.yaml');
  const patterns = workspaces.parse(
    pnpm ? parseDocument(pnpm).toJSON() : parsePackageJson(await folder.read('package.json'))?.workspaces,
  );
  if (patterns.length === 0) return [];
  const matcher = (list: string[]): ((path: string) => boolean) =>
    picomatch(list.map((pattern) => posix.join(pattern.replace(/^!/, ''), 'package.json')));
  const isListed = matcher(patterns.filter((pattern) => !pattern.startsWith('!')));
  const isExcluded = matcher(patterns.filter((pattern) => pattern.startsWith('!')));
  return filesMatching(folder, /\/package\.json$/)
    .filter((path) => isListed(path) && !isExcluded(path))
    .map((path) => posix.dirname(path));
}

async function workspaceCheck(folder: Folder, manifest: PackageJson | undefined): Promise<string | undefined> {
  const tested: string[] = [];
  let hasPlaceholder = false;
  for (const path of await workspacePackages(folder)) {
    const own = parsePackageJson(await folder.read(`${path}/package.json`));
    if (hasTestScript(own)) tested.push(path);
    else if (own?.scripts?.test) hasPlaceholder = true;
  }
  if (tested.length === 0) return undefined;
  const manager = managerOf(folder, manifest);
  // The script that `npm init` writes always fails, so where there is one, the other packages are named.
  const only = (option: string): string => quote(tested.flatMap((path) => [option, `./${path}`]));
  if (manager === 'pnpm') return `pnpm ${hasPlaceholder ? only('--filter') : '-r'} --no-bail run test`;
  if (manager === 'yarn' && isNewYarn(folder, manifest)) {
    const named = quote(tested.flatMap((path) => ['--include', path]));
    return `yarn workspaces foreach --all ${hasPlaceholder ? named : '--exclude .'} run test`;
  }
  if (manager === 'bun') return `bun run ${only('--filter')} test`;
  // Yarn 1 cannot skip a package that has no such script. npm can, and it uses what any of them installed.
  return `npm test ${hasPlaceholder ? only('--workspace') : '--workspaces'} --if-present`;
}

/** Bun has a runner of its own, so its projects often have no script for the tests. */
function bunCheck(folder: Folder, manifest: PackageJson | undefined): string | undefined {
  const isBun = managerOf(folder, manifest) === 'bun' || folder.files.has('bunfig.toml');
  return isBun && filesMatching(folder, /[._](test|spec)\.[jt]sx?$/).length > 0 ? 'bun test' : undefined;
}

export async function nodeCheck(folder: Folder): Promise<string | undefined> {
  const text = await folder.read('package.json');
  const manifest = parsePackageJson(text);
  // The package manager then says what is wrong with the file.
  if (!manifest && /"test"\s*:/.test(text)) return `${managerOf(folder, manifest)} test`;
  if (!hasTestScript(manifest)) return (await workspaceCheck(folder, manifest)) ?? bunCheck(folder, manifest);
  const manager = managerOf(folder, manifest);
  // `bun test` is Bun's own runner, not the script.
  return manager === 'bun' ? 'bun run test' : `${manager} test`;
}

export async function nodeSetup(folder: Folder): Promise<string | undefined> {
  if (!folder.files.has('package.json')) return undefined;
  const manifest = parsePackageJson(await folder.read('package.json'));
  const needsPackages = DEPENDENCY_KEYS.some((key) => Object.keys(manifest?.[key] ?? {}).length > 0);
  if (!needsPackages && !folder.files.has('pnpm-workspace.yaml')) return undefined;
  const manager = managerOf(folder, manifest);
  const locked = isLocked(folder, manager);
  if (manager === 'yarn' && isNewYarn(folder, manifest)) return `yarn install --${locked ? '' : 'no-'}immutable`;
  return MANAGERS[manager][locked ? 'locked' : 'loose'];
}
