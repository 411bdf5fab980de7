import { fields, git } from '../workspace/git.ts';

export interface Version {
  path: string;
  mode: string;
  object: string;
}

/** One file's change. A new file has no `before`, a deleted one no `after`, and a moved one has two paths. */
export interface Change {
  before?: Version;
  after?: Version;
}

export async function listChanges(root: string, base: string, candidate: string): Promise<Change[]> {
  const words = fields(
    await git(root, ['diff-tree', '-r', '-z', '-M', '--raw', '--no-abbrev', base, candidate]),
  ).reverse();
  const changes: Change[] = [];
  for (let header = words.pop(); header; header = words.pop()) {
    const [oldMode = '', mode = '', oldObject = '', object = '', status = ''] = header.slice(1).split(' ');
    const oldPath = words.pop() ?? '';
    const path = status.startsWith('R') ? (words.pop() ?? '') : oldPath;
    changes.push({
      before: status === 'A' ? undefined : { path: oldPath, mode: oldMode, object: oldObject },
      after: status === 'D' ? undefined : { path, mode, object },
    });
  }
  return changes;
}

export function pathsOf({ before, after }: Change): string[] {
  return [...new Set([before, after].flatMap((version) => (version ? [version.path] : [])))];
}
