import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import { EnvironmentError } from '../../core/errors.ts';
import { listIfPresent, remove } from './files.ts';
import { fields, tryGit } from './git.ts';
import { gitFolderOf } from './git-folders.ts';
import { isSparse, type Sources } from './source.ts';
import { WorkTree } from './work-tree.ts';

export interface Submodule {
  /** From the top of the checkout. */
  path: string;
  directory: string;
  /** Absent for one that was never fetched, whose folder stays empty. */
  files?: WorkTree;
}

interface Declared {
  name: string;
  /** From the top of the repository that declares it. */
  path: string;
  commit: string;
}

interface Surroundings {
  sources: Sources;
  /** The checkout's notes. */
  notes: string;
}

/** Each submodule's name, by its path. */
async function declaredIn(directory: string): Promise<Map<string, string>> {
  if (!existsSync(join(directory, '.gitmodules'))) return new Map();
  const query = ['config', '-z', '-f', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const entries = fields((await tryGit(directory, query)).stdout).map((entry): [string, string] => {
    const [, name = '', path = ''] = entry.match(/^submodule\.(.*)\.path\n(.*)$/s) ?? [];
    return [path, name];
  });
  return new Map(entries.filter(([path, name]) => path && !`${path}/${name}`.split(/[/\\]/).includes('..')));
}

export async function holdsCommit(gitFolder: string, commit: string): Promise<boolean> {
  if (!existsSync(join(gitFolder, 'HEAD'))) return false;
  const query = [`--git-dir=${gitFolder}`, '--work-tree=.', 'cat-file', '-e', commit];
  return (await tryGit(gitFolder, query)).code === 0;
}

function fetchedFolder(notes: string, prefix: string): string {
  return join(notes, `modules-${digest(prefix)}`);
}

/** Saves what "git submodule update" fetched into `directory/.git`, as a setup may do, from the next reset. */
export function keepFetched(directory: string, notes: string, prefix = ''): void {
  const modules = join(directory, '.git/modules');
  if (existsSync(modules)) cpSync(modules, fetchedFolder(notes, prefix), { recursive: true });
}

/** The git folder that a submodule's files come from: the user's copy, else one that was fetched for this checkout. */
async function findCopy(
  parent: WorkTree,
  { name, path, commit }: Declared,
  notes: string,
  prefix: string,
): Promise<string | undefined> {
  const { root, gitFolder, commonFolder } = parent.source;
  const users = gitFolderOf(join(root, path));
  const fetched = join(fetchedFolder(notes, prefix), name);
  for (const copy of new Set([users, join(gitFolder, 'modules', name), join(commonFolder, 'modules', name), fetched]))
    if (await holdsCommit(copy, commit)) return copy;

  // Git gives even a submodule that was never fetched a folder, so the user has none only if the work adds it.
  const isAdded = prefix === '' && !existsSync(join(root, path));
  if (!isAdded && !existsSync(users)) return undefined;
  remove(join(parent.directory, path));
  const update = ['--literal-pathspecs', 'submodule', 'update', '--init', '--recursive', '--checkout', '--', path];
  const { code, stderr } = await tryGit(parent.directory, update, { env: { GIT_TERMINAL_PROMPT: '0' } });
  if (code !== 0) {
    const lack = `You have no copy of the submodule ${prefix}${path} at ${commit.slice(0, 8)}`;
    throw new EnvironmentError(`${lack}, and git could not fetch it: ${stderr.trim()}`);
  }
  keepFetched(parent.directory, notes, prefix);
  return fetched;
}

/** Checks out clean submodules below `parent`, each as a repository of its own. Returns them, nested ones included. */
export async function checkOutSubmodules(parent: WorkTree, around: Surroundings, prefix = ''): Promise<Submodule[]> {
  const names = await declaredIn(parent.directory);
  if (names.size === 0) return [];
  const all: Submodule[] = [];
  for (const [path, commit] of await parent.pinnedAt([...names.keys()])) {
    const directory = join(parent.directory, path);
    if (isSparse(parent.source) && !existsSync(directory)) continue;
    const submodule: Submodule = { path: prefix + path, directory };
    all.push(submodule);
    const copy = await findCopy(parent, { name: names.get(path) ?? path, path, commit }, around.notes, prefix);
    if (!copy) {
      for (const name of listIfPresent(directory)) remove(join(directory, name));
      continue;
    }
    const source = await around.sources.get(join(parent.source.root, path), copy);
    const index = join(around.notes, `index-${digest(submodule.path)}`);
    remove(`${index}.lock`);
    submodule.files = new WorkTree(directory, source, index);
    await submodule.files.checkOut(commit);
    await submodule.files.clean(['-x']);
    submodule.files.resetRepository({ commit });
    all.push(...(await checkOutSubmodules(submodule.files, around, `${submodule.path}/`)));
  }
  return all;
}
