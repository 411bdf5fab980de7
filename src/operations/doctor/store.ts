import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { messageOf } from '../../core/errors.ts';
import { type Observation, ok, problem } from './observation.ts';

/** Opens the file itself, since Hive's own connection would migrate it. */
function damageIn(file: string): string | undefined {
  try {
    const connection = new DatabaseSync(file, { timeout: 30_000 });
    try {
      const verdict = String(connection.prepare('PRAGMA quick_check(1)').get()?.quick_check);
      return verdict === 'ok' ? undefined : verdict;
    } finally {
      connection.close();
    }
  } catch (error) {
    return messageOf(error);
  }
}

export function examineStore(gitFolder: string): Observation[] {
  const file = join(gitFolder, 'hive', 'hive.db');
  if (!existsSync(file)) return [];
  const damage = damageIn(file);
  if (!damage) return [ok('store', file)];
  const remedy =
    'Restore it from a backup, or move hive.db* away to start with no runs and an empty board. Branches and receipts stay.';
  return [problem('store', `${file} cannot be read: ${damage}`, remedy)];
}
