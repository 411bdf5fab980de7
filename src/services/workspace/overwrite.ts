import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { EnvironmentError } from '../../core/errors.ts';
import type { GitOptions } from './git.ts';
import { fields, git, tryGit } from './git.ts';
import { withRollback } from './rollback.ts';
import type { Change } from './status.ts';
import { stageAll, withIndexCopy } from './working-tree.ts';

/** A tree's entry for each path in which it differs from another, as a line for `git update-index --index-info`. */
async function differences(root: string, from: string, to: string): Promise<Map<string, string>> {
  const parts = fields(await git(root, ['diff-tree', '-r', '-z', '--no-renames', from, to]));
  const entries = new Map<string, string>();
  for (let index = 0; index < parts.length; index += 2) {
    const [, mode, , object] = (parts[index] ?? '').split(' ');
    entries.set(parts[index + 1] ?? '', `${mode} ${object}\t${parts[index + 1]}\0`);
  }
  return entries;
}

interface Update {
  /** The commit that the checkout is on. */
  from: string;
  to: string;
  /** The tree of the uncommitted work that `to` was made from, and which it may therefore replace. */
  replaces?: string;
  /** Paths at which the uncommitted work may not be replaced after all. */
  spared?: string[];
  /** Moves the branch. If it fails, the files and the index are put back. */
  finish?(): Promise<unknown>;
}

/**
 * Gives the user's files and index the change from `from` to `to`, wholly or not at all. It changes nothing if that
 * would lose a version of a file, staged or not, that is in none of `from`, `to` and `replaces`.
 */
export function updateFiles(root: string, { from, to, replaces = from, spared = [], finish }: Update): Promise<void> {
  return withIndexCopy(root, async (copy) => {
    const [changed, taken] = await Promise.all([differences(root, from, to), differences(root, from, replaces)]);
    const staged = await git(root, ['write-tree'], copy);
    // Other untracked files are of no concern here, and stay out of the user's objects.
    const pick = (all: Change[]): Change[] => all.filter(({ path }) => changed.has(path) || taken.has(path));
    const present = await stageAll(root, copy, { pick });
    const ownPaths = async (tree: string): Promise<string[]> => {
      const [first, ...others] = await Promise.all([from, to, replaces].map((known) => differences(root, known, tree)));
      return [...(first?.keys() ?? [])].filter((path) => others.every((other) => other.has(path)));
    };
    const own = new Set([...(await ownPaths(present)), ...(await ownPaths(staged))]);
    const [forFiles, forIndex] = await Promise.all([differences(root, present, to), differences(root, staged, to)]);
    for (const path of spared) own.add(path);
    const paths = [...new Set([...changed.keys(), ...[...taken.keys()].filter((path) => !own.has(path))])];
    const known = new Set(fields(await git(root, ['ls-files', '-z'], copy)));
    const isIgnoredFile = (path: string): boolean =>
      forFiles.has(path) &&
      !known.has(path) &&
      existsSync(join(root, path)) &&
      !lstatSync(join(root, path)).isDirectory();
    const contested = spared.filter((path) => changed.has(path));
    if (contested.length > 0) {
      throw new EnvironmentError(
        `The executor removed uncommitted work of yours in ${contested.join(', ')}. Stash it, or give it up with --discard and the path.`,
      );
    }
    const inTheWay = paths.filter((path) => own.has(path) || isIgnoredFile(path));
    if (inTheWay.length > 0) {
      throw new EnvironmentError(`Your changes to ${inTheWay.join(', ')} would be overwritten. Commit or stash them.`);
    }

    const update = (entries: Map<string, string>, options: GitOptions): Promise<string> =>
      git(root, ['update-index', '-z', '--index-info'], {
        ...options,
        input: paths.map((path) => entries.get(path) ?? '').join(''),
      });
    const wanted = await withIndexCopy(root, async (second) => {
      await git(root, ['read-tree', present], second);
      await update(forFiles, second);
      return git(root, ['write-tree'], second);
    });
    const written = paths.flatMap((path) => (forFiles.has(path) ? Buffer.from(path).toString('latin1') : []));
    await withRollback(root, written, async () => {
      // The backup has changed the files' times.
      await tryGit(root, ['update-index', '-q', '--refresh'], copy);
      await git(root, ['read-tree', '-m', '-u', present, wanted], copy);
      await update(forIndex, {});
      await finish?.();
    });
    // It exits with 1 where other files have changes.
    await tryGit(root, ['update-index', '-q', '--refresh']);
  });
}
