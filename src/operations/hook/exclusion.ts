// A hook's file names paths on this machine, so git must not offer it for a commit.

import { join, relative } from 'node:path';
import { readIfPresent, writeWhole } from '../../services/workspace/files.ts';
import { git, tryGit } from '../../services/workspace/git.ts';
import type { Repository } from '../../services/workspace/repository.ts';

function entryOf({ root, gitFolder }: Repository, file: string): { list: string; text: string; entry: string } {
  const list = join(gitFolder, 'info/exclude');
  const entry = `# Hive's hook\n/${relative(root, file).replaceAll('\\', '/')}\n`;
  return { list, text: readIfPresent(list) ?? '', entry };
}

/** False if git tracks the file, which no rule can then hide. */
export async function exclude(repository: Repository, file: string): Promise<boolean> {
  const { root } = repository;
  if (await git(root, ['ls-files', '--', relative(root, file)])) return false;
  // Git exits with 128 for a file outside the working tree, or behind a link.
  if ((await tryGit(root, ['check-ignore', '-q', '--', file])).code !== 1) return true;
  const { list, text, entry } = entryOf(repository, file);
  writeWhole(list, `${text}${/(^|\n)$/.test(text) ? '' : '\n'}${entry}`);
  return true;
}

export function stopExcluding(repository: Repository, file: string): void {
  const { list, text, entry } = entryOf(repository, file);
  if (text.includes(entry)) writeWhole(list, text.replace(entry, ''));
}
