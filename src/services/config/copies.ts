import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readUserFile } from '../../base/text/read.ts';
import { fields, git } from '../workspace/git.ts';

const INCLUDE_FILE = '.worktreeinclude';
const MAX_BYTES = 100_000;

/** A pattern that matches nothing stays in the list, so that it can be reported. */
async function expand(root: string, pattern: string): Promise<string[]> {
  if (!/[*?[{]/.test(pattern) || existsSync(join(root, pattern))) return [pattern];
  const { glob } = await import('tinyglobby');
  // Packages are not searched, though a pattern may name their folder.
  const ignore = ['**/.git/**', ...(/node_modules\/./.test(pattern) ? [] : ['**/node_modules/*/**'])];
  const options = { cwd: root, dot: true, onlyFiles: false, expandDirectories: false, ignore };
  const found = (await glob(pattern, options)).map((path) => path.replace(/\/$/, '')).sort();
  return found.length > 0 ? found : [pattern];
}

/** The ignored files that .worktreeinclude names, in the syntax of .gitignore. With `base`, that commit's list counts. */
async function included(root: string, base: string | undefined): Promise<string[]> {
  const file = join(root, INCLUDE_FILE);
  if (!existsSync(file)) return [];
  if (base && !(await git(root, ['ls-tree', base, '--', INCLUDE_FILE]))) return [];
  const text = base
    ? await git(root, ['cat-file', 'blob', `${base}:${INCLUDE_FILE}`])
    : await readUserFile(file, MAX_BYTES);
  const patterns = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  if (patterns.length === 0) return [];
  const list = async (...options: string[]): Promise<string[]> =>
    fields(await git(root, ['ls-files', '-z', '--others', '--ignored', '--directory', ...options]));
  const named = await list(...patterns.map((pattern) => `--exclude=${pattern}`));
  const ignored = await list('--exclude-standard');
  const isIn = (paths: string[]) => (path: string) =>
    paths.some((each) => each === path || (each.endsWith('/') && path.startsWith(each)));
  return [...named.filter(isIn(ignored)), ...ignored.filter(isIn(named))].map((path) => path.replace(/\/$/, ''));
}

/** Turns the patterns of `copy` into paths once, so that the checkouts and the search for secrets see the same files. */
export async function pathsToCopy(root: string, patterns: string[], base?: string): Promise<string[]> {
  const lists = await Promise.all([...patterns.map((pattern) => expand(root, pattern)), included(root, base)]);
  return [...new Set(lists.flat())];
}

export function describeUnmatched(root: string, paths: string[]): string | undefined {
  const unmatched = paths.filter((path) => !existsSync(join(root, path)));
  return unmatched.length > 0 ? `"copy" matches nothing for: ${unmatched.join(', ')}.` : undefined;
}
