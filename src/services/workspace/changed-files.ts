import type { ChangedFile } from '../../core/schemas/change.ts';
import { fields, git } from './git.ts';

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

function modeOf(mode: string): string | null {
  return mode === '000000' ? null : mode;
}

/** In the order of the patch between the same two trees. */
export async function changedFiles(folder: string, base: string, to: string): Promise<ChangedFile[]> {
  // Git prints a raw record for each file, and then a numstat record for each.
  const words = fields(await git(folder, ['diff-tree', '-r', '-M', '-z', '--raw', '--numstat', base, to]));
  let position = 0;
  const take = (): string => words[position++] ?? '';
  const listed: Omit<ChangedFile, 'binary' | 'additions' | 'deletions'>[] = [];
  while (words[position]?.startsWith(':')) {
    const [oldMode = '', newMode = '', , , letter = ''] = take().slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const from = status === 'renamed' ? take() : undefined;
    listed.push({ path: take(), status, from, oldMode: modeOf(oldMode), newMode: modeOf(newMode) });
  }
  return listed.map((file) => {
    const [additions, deletions] = take().split('\t');
    if (file.status === 'renamed') position += 2;
    return { ...file, binary: additions === '-', additions: Number(additions) || 0, deletions: Number(deletions) || 0 };
  });
}
