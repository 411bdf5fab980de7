import { posix } from 'node:path';
import type { Attention } from '../../core/schemas/attention.ts';
import type { ChangedFile } from '../../core/schemas/change.ts';
import { isMigration } from '../source/migration.ts';
import { fields, git } from '../workspace/git.ts';

const EDITED = 'An existing migration was changed. A database that has run it will not run it again.';

/** The number that orders a migration. Its `up` and `down` files share one name. */
function numberOf(path: string): { number?: string; name: string } {
  const [name = ''] = posix.basename(path).split('.');
  return { number: name.match(/^V?(\d+)[_-]/)?.[1], name };
}

/** Says so if another migration in the same folder has the same number. */
export async function clashOf(root: string, commit: string, path: string): Promise<string | undefined> {
  const own = numberOf(path);
  const siblings = fields(await git(root, ['ls-tree', '-z', '--name-only', commit, `./${posix.dirname(path)}/`]));
  const twin = siblings.map(numberOf).find(({ number, name }) => number && number === own.number && name !== own.name);
  return twin && siblings.includes(path) ? `It has the same number as ${twin.name}.` : undefined;
}

export async function migrationsIn(root: string, commit: string, files: ChangedFile[]): Promise<Attention[]> {
  const items: Attention[] = [];
  for (const { path, status } of files.filter((file) => isMigration(file.path))) {
    const message = status === 'added' ? ((await clashOf(root, commit, path)) ?? 'It is new.') : EDITED;
    items.push({ kind: 'migration', message, file: path });
  }
  return items;
}
