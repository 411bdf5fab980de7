import { fields, git } from '../../services/workspace/git.ts';
import { isNestedRepository } from '../../services/workspace/working-tree.ts';

/** Python before 3.13 makes a virtualenv that git does not ignore, so its thousands of files join the change unseen. */
export async function strayDependencyNotices(root: string, head: string, uncommitted: string): Promise<string[]> {
  if (head === uncommitted) return [];
  const [added, untracked] = await Promise.all([
    git(root, ['diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', head, uncommitted]),
    git(root, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const nested = fields(untracked)
    .filter(isNestedRepository)
    .map(
      (folder) =>
        `${folder} is a repository of its own, and is left out. If it belongs to the change, remove its .git.`,
    );
  const folders = fields(added).flatMap(
    (path) => path.match(/^((?:.*?\/)??node_modules)\//)?.[1] ?? path.match(/^(.+)\/pyvenv\.cfg$/)?.[1] ?? [],
  );
  const installed = [...new Set(folders)].map(
    (folder) =>
      `Git does not ignore ${folder}/, so its files count as part of the change. If they are installed dependencies, add the folder to .gitignore or .git/info/exclude, and start again.`,
  );
  return [...installed, ...nested];
}
