import { isPlaceholder, type Manifest, parseManifest } from './manifest.ts';
import type { CheckSettings } from './settings.ts';
import { MAKEFILES, openTree, type Tree } from './tree.ts';

const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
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

function isLocked(tree: Tree, manager: Manager): boolean {
  return MANAGERS[manager].locks.some((lock) => tree.files.has(lock));
}

function managerOf(tree: Tree, manifest: Manifest | undefined): Manager {
  return (
    MANAGER_NAMES.find((name) => manifest?.packageManager?.startsWith(`${name}@`)) ??
    MANAGER_NAMES.find((name) => isLocked(tree, name)) ??
    'npm'
  );
}

function hasAny(tree: Tree, pattern: RegExp): boolean {
  return [...tree.files].some((path) => pattern.test(path));
}

async function nodeCheck(tree: Tree): Promise<string | undefined> {
  const manifest = parseManifest(await tree.read('package.json'));
  const script = manifest?.scripts?.test?.trim();
  if (!script || isPlaceholder(script)) return undefined;
  const manager = managerOf(tree, manifest);
  // `bun test` is Bun's own runner, not the script.
  return manager === 'bun' ? 'bun run test' : `${manager} test`;
}

function pythonCheck(tree: Tree, isOnlyLanguage: boolean): string | undefined {
  const isProject = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini'].some((name) => tree.files.has(name));
  if (!(isProject || isOnlyLanguage) || !hasAny(tree, PYTHON_TEST)) return undefined;
  if (tree.files.has('uv.lock')) return 'uv run python -m pytest';
  return tree.files.has('poetry.lock') ? 'poetry run python -m pytest' : 'python3 -m pytest';
}

function jvmCheck(tree: Tree): string | undefined {
  if (tree.files.has('pom.xml')) return `${tree.files.has('mvnw') ? './mvnw' : 'mvn'} -B test`;
  if (!hasAny(tree, /^(build|settings)\.gradle(\.kts)?$/)) return undefined;
  return `${tree.files.has('gradlew') ? './gradlew' : 'gradle'} test`;
}

async function makeCheck(tree: Tree): Promise<string | undefined> {
  const text = await tree.read(MAKEFILES.find((name) => tree.files.has(name)) ?? '');
  const target = ['test', 'check'].find((name) =>
    new RegExp(`^([\\w-]+ +)*${name}( +[\\w-]+)* *:(?!:?=)`, 'm').test(text),
  );
  return target && `make ${target}`;
}

/** One check for each language at the root. A Makefile's target counts only where no language has its own. */
export async function checksOf(tree: Tree): Promise<Record<string, CheckSettings>> {
  const others = {
    node: await nodeCheck(tree),
    go: tree.files.has('go.mod') ? 'go test ./...' : undefined,
    rust: tree.files.has('Cargo.toml') ? 'cargo test --workspace' : undefined,
    jvm: jvmCheck(tree),
  };
  const python = pythonCheck(tree, !Object.values(others).some(Boolean));
  const found = Object.entries({ ...others, python }).flatMap(([name, run]) => (run ? [{ name, run }] : []));
  if (found.length > 1) return Object.fromEntries(found.map(({ name, run }) => [`test-${name}`, run]));
  const test = found[0]?.run ?? (await makeCheck(tree));
  return test ? { test } : {};
}

export async function detectChecks(root: string, commit: string): Promise<Record<string, CheckSettings>> {
  return checksOf(await openTree(root, commit));
}

async function nodeSetup(tree: Tree): Promise<string | undefined> {
  if (!tree.files.has('package.json')) return undefined;
  const manifest = parseManifest(await tree.read('package.json'));
  const needsPackages = DEPENDENCY_KEYS.some((key) => Object.keys(manifest?.[key] ?? {}).length > 0);
  if (!needsPackages && !tree.files.has('pnpm-workspace.yaml')) return undefined;
  const manager = managerOf(tree, manifest);
  const locked = isLocked(tree, manager);
  const isNewYarn = tree.files.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(manifest?.packageManager ?? '');
  if (manager === 'yarn' && isNewYarn) return `yarn install --${locked ? '' : 'no-'}immutable`;
  return MANAGERS[manager][locked ? 'locked' : 'loose'];
}

function pythonSetup(tree: Tree): string | undefined {
  if (tree.files.has('uv.lock')) return 'uv sync --locked';
  return tree.files.has('poetry.lock') ? 'poetry install --no-interaction' : undefined;
}

export async function detectSetup(root: string, commit: string): Promise<string | undefined> {
  const tree = await openTree(root, commit);
  return [await nodeSetup(tree), pythonSetup(tree)].filter(Boolean).join(' && ') || undefined;
}
