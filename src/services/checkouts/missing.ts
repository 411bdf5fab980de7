import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { quote } from 'shell-quote';
import type { Inventory } from '../ecosystems/inventory.ts';
import { nodePackagesOf } from '../ecosystems/node/packages.ts';
import { filesMatching, folderOf } from '../source/folder.ts';
import { parseToml, valueAt } from '../source/tables.ts';
import { filesNamed, type Tree } from '../source/tree.ts';
import { isIgnored } from '../workspace/git.ts';
import type { ProofSettings } from './settings.ts';

const NODE_MODULE = /Cannot find (?:module|package) '([^'\n]+)'/g;
const PYTHON_MODULE = /No module named '([\w.]+)'/g;
const GO_MODULE = /([\w./~-]+)@v[\w.+-]+: (.+)/;
const FILE = /(?:ENOENT: no such file or directory, open|No such file or directory:) '([^'\n]+)'/g;
/** Where pyproject.toml lists dependencies, and what installs each list. */
const PYTHON_LISTS: [path: string, install: (list: string) => string][] = [
  ['project.optional-dependencies', (list) => `pip install -e ${quote([`.[${list}]`])}`],
  ['dependency-groups', (list) => `pip install -e . --group ${quote([list])}`],
  ['project', () => 'pip install -e .'],
];
const BUILD_OUTPUT = /(^|\/)(dist|build|lib|out|target)\//;

/** What a check needs in order to load its tests, and no change to the code would provide. */
export interface Missing {
  what: string;
  remedy: string;
}

interface Context {
  /** The user's checkout. */
  root: string;
  settings: ProofSettings;
}

interface CheckRun {
  inventory: Inventory | null;
  badExit: boolean;
  output: string;
}

function namesIn(text: string, pattern: RegExp): string[] {
  return [...new Set([...text.matchAll(pattern)].map(([, name = '']) => name))];
}

/** The paths that an error may mean. Node names the file that asked for a module on the line after it. */
function pathsIn(text: string, file: string): string[] {
  const importers = [file, ...namesIn(text, /Require stack:\W*- (.+)/g)];
  const folders = ['.', ...importers.map((path) => posix.dirname(path))];
  const names = [
    ...namesIn(text, NODE_MODULE).flatMap((name) => ['', '.js', '.ts', '.json'].map((ending) => name + ending)),
    ...namesIn(text, PYTHON_MODULE).flatMap((name) =>
      ['', 'src/'].map((top) => `${top}${name.replaceAll('.', '/')}.py`),
    ),
    ...namesIn(text, FILE),
  ];
  const paths = names
    .filter((name) => !name.startsWith('/'))
    .flatMap((name) => folders.map((folder) => posix.join(folder, name)));
  return [...new Set(paths)].filter((path) => !/^(\.\.|\/)/.test(path));
}

/** A workspace's packages are linked into node_modules. Any other file there is a dependency's. */
function ownFileAt(root: string, path: string): string[] {
  if (!existsSync(join(root, path)) || !statSync(join(root, path)).isFile()) return [];
  const own = path.includes('node_modules/') ? relative(root, realpathSync(join(root, path))) : path;
  return /^\.\.|node_modules/.test(own) ? [] : [own];
}

async function ignoredFile({ root, settings }: Context, tree: Tree, paths: string[]): Promise<Missing | undefined> {
  for (const path of paths.flatMap((each) => ownFileAt(root, each))) {
    const isCopied = settings.copy.some((each) => `${path}/`.startsWith(posix.join(each, '/')));
    if (isCopied || tree.files.has(path)) continue;
    if (!(await isIgnored(root, path))) continue;
    const copy = `copy: ${JSON.stringify([...settings.copy, path])}`;
    return {
      what: `${path}, which you have but git ignores`,
      // A copy of built code would be tested in place of the change.
      remedy: BUILD_OUTPUT.test(path)
        ? `If your build makes it, put the install and build commands under "setup" in hive.yaml. Otherwise write there: ${copy}`
        : `Write in hive.yaml: ${copy}`,
    };
  }
  return undefined;
}

function notInstalled({ settings }: Context, name: string, list: string, install: string): Missing {
  const setup = JSON.stringify([settings.setup, install].filter(Boolean).join(' && '));
  return { what: `${name}, which ${list} lists but is not installed`, remedy: `Write in hive.yaml: setup: ${setup}` };
}

/** Only a listed dependency counts. Adding one that is not listed is the executor's job. */
async function nodeDependency(context: Context, tree: Tree, text: string): Promise<Missing | undefined> {
  for (const name of namesIn(text, NODE_MODULE).filter((each) => !each.startsWith('.'))) {
    const packages = await nodePackagesOf(tree);
    const owner = packages.find(({ manifest }) =>
      /^[\^~]?\d/.test({ ...manifest.dependencies, ...manifest.devDependencies }[name] ?? ''),
    );
    if (!owner || packages.some(({ manifest }) => manifest.name === name)) continue;
    const install = owner.folder === '.' ? 'npm install' : `npm install --prefix ${quote([owner.folder])}`;
    return notInstalled(context, name, posix.join(owner.folder, 'package.json'), install);
  }
  return undefined;
}

/** After a semicolon, an entry names the Pythons or systems for which its list installs it. */
function pipInstall(name: string, list: string, entry: string): string {
  return `pip install ${entry.includes(';') ? name : quote(['-r', list])}`;
}

async function pythonDependency(context: Context, tree: Tree, text: string): Promise<Missing | undefined> {
  for (const name of namesIn(text, PYTHON_MODULE).filter((each) => !each.includes('.'))) {
    if (filesMatching(tree, new RegExp(`(^|/)${name}(/|\\.py$)`)).length > 0) continue;
    const line = new RegExp(`^${name.replaceAll('_', '[-_]')}(?![\\w.-]).*`, 'im');
    const project = await parseToml(await tree.read('pyproject.toml'));
    for (const [path, install] of PYTHON_LISTS) {
      const lists = Object.entries(Object(valueAt(project, path)));
      const [list] = lists.find(([, entries]) => Array.isArray(entries) && line.test(entries.join('\n'))) ?? [];
      if (list) return notInstalled(context, name, 'pyproject.toml', install(list));
    }
    for (const list of filesMatching(tree, /(^|\/)[\w-]*requirements[\w/-]*\.txt$/)) {
      const [entry] = line.exec(await tree.read(list)) ?? [];
      if (entry) return notInstalled(context, name, list, pipInstall(name, list, entry));
    }
  }
  return undefined;
}

/** Go gives a version only for a module that the project requires, never for a package that is not written yet. */
function goDependency(tree: Tree, text: string): Missing | undefined {
  const [, name, reason] = GO_MODULE.exec(text) ?? [];
  if (!name || filesNamed(tree.files, 'go.mod').length === 0) return undefined;
  return { what: `the module ${name}, which Go cannot get`, remedy: `Make \`go mod download\` work: ${reason}` };
}

/** A folder that the error names, and that the user has outside git. */
async function localFolder({ root, settings }: Context, tree: Tree, text: string): Promise<Missing | undefined> {
  const names = namesIn(text, /['"](?:\.\/)?(\w[\w-]*)\//g).filter(
    (name) => name !== 'node_modules' && !settings.copy.includes(name),
  );
  const isLocal = (name: string): boolean => existsSync(join(root, name, '/')) && folderOf(tree, name).files.size === 0;
  const name = names.find(isLocal);
  if (!name || BUILD_OUTPUT.test(`${name}/`)) return undefined;
  const setup = JSON.stringify([settings.setup, `mkdir -p ${name}`].filter(Boolean).join(' && '));
  return {
    what: `the folder ${name}, which you have but git does not`,
    remedy: `Write in hive.yaml: copy: ${JSON.stringify([...settings.copy, name])}, or for an empty one, setup: ${setup}`,
  };
}

/** Looks only at what failed outside any test. A module that nobody has written yet is not missing in this sense. */
export async function findMissing(context: Context, tree: Tree, run: CheckRun): Promise<Missing[]> {
  const { inventory, badExit, output } = run;
  const broken = inventory?.broken ?? [];
  // A runner that dies while it loads has reported nothing, though another of the same command may have.
  const errors = badExit && broken.length === 0 ? [{ file: '', message: output }] : broken;
  const found = new Map<string, Missing>();
  for (const { file, message } of errors) {
    const missing =
      (await ignoredFile(context, tree, pathsIn(message, file))) ??
      (await nodeDependency(context, tree, message)) ??
      (await pythonDependency(context, tree, message)) ??
      goDependency(tree, message) ??
      (await localFolder(context, tree, message));
    if (missing) found.set(missing.what, missing);
  }
  return [...found.values()];
}
