import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileDependenciesOf, type NodePackage, nodePackagesOf } from '../ecosystems/node/packages.ts';
import { DEPENDENCY_FILES } from '../ecosystems/table.ts';
import { commandsOf } from '../source/shell.ts';
import type { Tree } from '../source/tree.ts';

export const DEPENDENCY_FOLDER = /(^|\/)(node_modules|vendor|\.?venv|\.yarn|\.husky|[\w.-]+\.egg-info)(\/|$)/;

const INSTALL_HOOKS = ['preinstall', 'install', 'postinstall', 'prepublish', 'preprepare', 'prepare', 'postprepare'];
const NODE_INSTALL = /^(npm|pnpm|yarn|bun)( -\S+)*( (ci|i|install|clean-install|link)\b|$)(?!.* --ignore-scripts( |$))/;
/** Commands that read nothing but the lists of dependencies and the files which they name. */
const READS_NAMED_FILES = new RegExp(
  `^(${[
    '(npm|pnpm|yarn|bun)( -\\S+)*( (ci|i|install|clean-install|config)\\b|$)',
    '(\\S*/)?(pip[\\d.]*|python[\\d.]* -m (pip|venv)|virtualenv) |uv (sync|venv|pip)\\b',
    '(poetry|pdm|pipenv|bundle|composer) (install|sync|check)\\b|go mod |cargo fetch|corepack ',
    '(npx )?(husky|patch-package|only-allow|simple-git-hooks|lefthook|is-ci)\\b|git config ',
    '(cd|echo|printf|mkdir|touch|cp|ln|cat|rm|test|true|exit|export|set|\\[|:)( |$)|(\\.|source) \\S*/activate$',
  ].join('|')})`,
);

/** These link from a store, which is quicker than a copy, or keep their environment outside the checkout. */
const NOT_FOR_COPIES = /\b(pnpm|bun|uv|poetry|pdm|pipenv)\b|HIVE_/;

/** What a finished setup did. */
export interface SetupRecord {
  command: string;
  /** The untracked paths that it made in the checkout. */
  products: string[];
  /** The absolute paths of all files and folders that it made, in the checkout or for it. */
  files: string[];
}

function textOf(words: string[]): string {
  return words.join(' ').replace(/^(\w+=\S* )+/, '');
}

/** The commands of the setup, and of the scripts that a package manager runs on install. */
function commandsRun(setup: string, packages: NodePackage[]): string[][] {
  const own = commandsOf(setup);
  if (!own.some((words) => NODE_INSTALL.test(textOf(words)))) return own;
  const hooks = packages.flatMap(({ manifest }) => INSTALL_HOOKS.flatMap((name) => manifest.scripts?.[name] ?? []));
  return [...own, ...hooks.flatMap(commandsOf)];
}

/** Whether, going by its commands, a setup does nothing but put dependencies into folders that can be copied. */
export async function mayBeMovable(tree: Tree, setup: string): Promise<boolean> {
  if (process.platform === 'win32' || NOT_FOR_COPIES.test(setup)) return false;
  return commandsRun(setup, await nodePackagesOf(tree)).every((words) => READS_NAMED_FILES.test(textOf(words)));
}

/** Whether pip or uv copied a local folder or archive, as `pip install .` does, rather than linking to it. */
function isLocalCopy(file: string): boolean {
  if (!file.endsWith('direct_url.json')) return false;
  const text = readFileSync(file, 'utf8');
  return /"url": ?"file:/.test(text) && !/"editable": ?true/.test(text);
}

/** The folders of the repository's own packages that were copied into a node_modules, not linked. */
function copiedPackages(packages: NodePackage[], commands: string[][], files: string[]): string[] {
  const copied = new Set(
    files.map((file) => /.*node_modules\/(.+)\/package\.json$/.exec(file.replaceAll('\\', '/'))?.[1]),
  );
  const archives = [...fileDependenciesOf(packages)].filter(([name]) => copied.has(name)).map(([, path]) => path);
  const installs = commands.filter(([program = '']) => !/^(echo|printf)$/.test(program));
  const isInjected = packages.some(({ manifest }) => JSON.stringify(manifest).includes('"workspace:'));
  // A project's own tools may depend on a published version of it, which is no copy of the repository.
  const installsRoot =
    isInjected || installs.flat().some((word) => /^(file:)?\.\/?$|PWD|pwd|^-g$|^--global$/.test(word));
  const own = packages.filter(
    ({ folder, manifest }) => copied.has(manifest.name ?? '') && (folder !== '.' || installsRoot),
  );
  return [...archives, ...own.map(({ folder }) => folder)];
}

/** Globs of the files that a setup may have read. It is all of them, unless the setup only installs dependencies. */
export async function guessInputs(tree: Tree, { command, products, files }: SetupRecord): Promise<string[]> {
  const packages = await nodePackagesOf(tree);
  const commands = commandsRun(command, packages);
  const onlyInstalls =
    commands.every((words) => READS_NAMED_FILES.test(textOf(words))) &&
    products.every((path) => DEPENDENCY_FOLDER.test(path)) &&
    !files.some(isLocalCopy);
  const copied = copiedPackages(packages, commands, files);
  if (!onlyInstalls || copied.includes('.')) return ['**'];
  const named = commands.flat().flatMap((word) => word.split('='));
  const paths = [...named, ...copied]
    .map((word) => posix.normalize(word))
    .filter((path) => /^(?!\.\.|\/).*\w/.test(path));
  const changesFolder = commands.some(([program]) => program === 'cd');
  return [
    ...DEPENDENCY_FILES.map((name) => `**/${name}`),
    ...paths.flatMap((path) => (changesFolder ? [`**/${path}`, `**/${path}/**`] : [path])),
  ];
}
