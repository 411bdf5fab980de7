import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { git } from '../workspace/git.ts';
import type { Version } from './diff.ts';
import type { Tree } from './tree.ts';

/** Removes a path, or gives it an object or a text. */
export type Edit = { path: string } | Version | { path: string; mode: string; text: string };

/** The same overlay is always the same commit. */
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Hive'],
    [`GIT_${role}_EMAIL`, 'hive@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

async function indexLine(root: string, edit: Edit, noObject: string): Promise<string> {
  if (!('mode' in edit)) return `0 ${noObject}\t${edit.path}\0`;
  const object =
    'object' in edit ? edit.object : await git(root, ['hash-object', '-w', '--stdin'], { input: edit.text });
  return `${edit.mode} ${object}\t${edit.path}\0`;
}

/** Makes a commit that no branch holds, without touching any checkout. */
export async function overlay(
  { root, scratch }: { root: string; scratch: string },
  tree: Tree,
  edits: Edit[],
): Promise<Pick<Tree, 'commit' | 'files'>> {
  const env = { ...IDENTITY, GIT_INDEX_FILE: join(scratch, `index-${randomUUID()}`) };
  const parent = tree.commit;
  const files = new Set(tree.files);
  let input = '';
  for (const edit of edits.toSorted((one, other) => Number('mode' in one) - Number('mode' in other))) {
    input += await indexLine(root, edit, '0'.repeat(parent.length));
    if ('mode' in edit) files.add(edit.path);
    else files.delete(edit.path);
  }
  await git(root, ['read-tree', parent], { env });
  await git(root, ['update-index', '-z', '--index-info'], { env, input });
  const written = await git(root, ['write-tree'], { env });
  const commit = await git(root, ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', 'Overlay', written], { env });
  return { commit, files };
}
