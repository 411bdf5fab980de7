// Who uses a changed file, as far as the sources say. A run may tell better.
import { posix } from 'node:path';
import { isSource, isTestSetting } from '../../ecosystems/table.ts';
import { type Hint, hintOf } from '../../source/names.ts';
import type { Tree } from '../../source/tree.ts';
import { tryGit } from '../../workspace/git.ts';
import { importedBy } from './imports.ts';

export interface Users {
  /** A file of the product that imports it, or that names it if it is data. */
  productUser?: string;
  /** A test that names it or its folder. */
  testUser?: string;
  /** It is new, and another changed file imports it. */
  isImportedByChange?: boolean;
}

interface Subject {
  path: string;
  hint?: Hint;
  kind: string;
}

/** The folders whose names say that their code is not the product's. */
const FOLDER_HINTS: (Hint | undefined)[] = ['test_folder', 'helper', 'example'];
const MOST_PARSED = 200;

/** The source files in which a search finds something, each with what it found. */
async function search(
  root: string,
  tree: Tree,
  options: string[],
  patterns: string[],
): Promise<[file: string, match: string][]> {
  if (patterns.length === 0) return [];
  const plain = ['--no-line-number', '--no-column', '--no-color'];
  const { stdout } = await tryGit(root, ['grep', '-zIo', ...plain, ...options, '-f', '-', tree.commit], {
    input: patterns.join('\n'),
  });
  return stdout.split('\n').flatMap((line): [string, string][] => {
    const [file = '', match] = line.slice(tree.commit.length + 1).split('\0');
    return match && isSource(file) ? [[file, match]] : [];
  });
}

function sideOf({ files }: Tree, file: string): 'productUser' | 'testUser' | undefined {
  const hint = hintOf(file, files);
  if (isTestSetting(file) || hint === 'test' || hint === 'test_folder') return 'testUser';
  return hint ? undefined : 'productUser';
}

/** The outermost folder that gives a path its hint. */
function hintedFolder({ files }: Tree, path: string): string {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  return folders.find((folder) => FOLDER_HINTS.includes(hintOf(`${folder}a.js`, files))) ?? `${posix.dirname(path)}/`;
}

/** Follows the product's imports into a folder, and on through it. */
async function usersInFolder(root: string, tree: Tree, folder: string): Promise<(path: string) => Users> {
  const word = posix.basename(folder);
  const mentions = await search(
    root,
    tree,
    ['-E'],
    [`(["'/.]|(from|import|mod) +)${word.replace(/[^\w-]/g, '.')}(["'/.;]| import|$)`],
  );
  const outside = [...new Set(mentions.map(([file]) => file))].filter((file) => !file.startsWith(folder));
  const inside = [...tree.files].filter((file) => file.startsWith(folder));
  const product = outside.filter((file) => sideOf(tree, file) === 'productUser').slice(0, MOST_PARSED);
  const reached = new Map(product.map((file) => [file, file]));
  for (const [from, origin] of reached) {
    const isNear = `${from.replace(/\.\w+$/, '')}/`.startsWith(folder);
    for (const [path, name] of await importedBy(tree, from, inside))
      if (!reached.has(path) && (isNear || name.split('/').includes(word))) reached.set(path, origin);
  }
  const testUser = [...outside, ...inside].find((file) => sideOf(tree, file) === 'testUser');
  return (path) => ({ productUser: reached.get(path), testUser });
}

async function addUsersIn(root: string, tree: Tree, subjects: Subject[], found: Map<string, Users>): Promise<void> {
  const byFolder = new Map<string, (path: string) => Users>();
  for (const { path, hint, kind } of subjects) {
    if (kind === 'source' ? !FOLDER_HINTS.includes(hint) : hint !== 'helper') continue;
    const folder = hintedFolder(tree, path);
    const usersOf = byFolder.get(folder) ?? (await usersInFolder(root, tree, folder));
    byFolder.set(folder, usersOf);
    found.set(path, usersOf(path));
  }
  const data = subjects.filter(
    ({ hint, kind }) => kind === 'other' && (!hint || hint === 'helper' || hint === 'example'),
  );
  const mentions = await search(
    root,
    tree,
    ['-wF'],
    data.map(({ path }) => posix.basename(path)),
  );
  for (const { path } of data) {
    for (const [file] of mentions.filter(([, name]) => name === posix.basename(path))) {
      const side = sideOf(tree, file);
      if (side) found.set(path, { ...found.get(path), [side]: file });
    }
  }
}

/**
 * Files that the base has are judged by their users on the base. Otherwise a change could make a test helper count as
 * code, and so escape approval, by importing it from the product.
 */
export async function findUsers(
  root: string,
  { base, candidate }: Record<'base' | 'candidate', Tree>,
  subjects: Subject[],
): Promise<Map<string, Users>> {
  const found = new Map<string, Users>();
  const fresh = subjects.filter(({ path }) => !base.files.has(path));
  await addUsersIn(
    root,
    base,
    subjects.filter(({ path }) => base.files.has(path)),
    found,
  );
  await addUsersIn(root, candidate, fresh, found);
  const sources = fresh.filter(({ kind }) => kind === 'source').map(({ path }) => path);
  for (const { path: from } of subjects.slice(0, MOST_PARSED))
    for (const [path] of await importedBy(candidate, from, sources))
      found.set(path, { ...found.get(path), isImportedByChange: true });
  return found;
}
