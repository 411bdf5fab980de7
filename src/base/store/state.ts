import type { Database } from './database.ts';

interface SizeLimit {
  entries: number;
  bytes: number;
}

/** JSON values by name. */
export class State {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get<Value>(key: string): Value | undefined {
    const row = this.#database.get<{ value: string }>('SELECT value FROM state WHERE key = ?', key);
    return row && JSON.parse(row.value);
  }

  set(key: string, value: unknown): void {
    this.#database.run('INSERT OR REPLACE INTO state VALUES (?, ?)', key, JSON.stringify(value));
  }

  /** Sets a value, and drops the oldest with its prefix once they pass a limit. The new one stays, whatever its size. */
  setWithin(prefix: string, key: string, value: unknown, { entries, bytes }: SizeLimit): void {
    // A row that is set again gets a new rowid, so the rowid orders them by age.
    const sql = `DELETE FROM state WHERE rowid IN (
      SELECT id FROM (
        SELECT rowid AS id, row_number() OVER newest AS place, sum(octet_length(value)) OVER newest AS total
        FROM state WHERE instr(key, ?) = 1 WINDOW newest AS (ORDER BY rowid DESC))
      WHERE place > ? OR (place > 1 AND total > ?))`;
    this.#database.transaction(() => {
      this.set(`${prefix}${key}`, value);
      this.#database.run(sql, prefix, entries, bytes);
    });
  }

  /** Gets a value that `setWithin` has set, and makes it the newest, so that what is in use stays. */
  getAndKeep<Value>(key: string): Value | undefined {
    const value = this.get<Value>(key);
    if (value !== undefined)
      this.#database.run('UPDATE state SET rowid = (SELECT max(rowid) + 1 FROM state) WHERE key = ?', key);
    return value;
  }

  delete(key: string): void {
    this.#database.run('DELETE FROM state WHERE key = ?', key);
  }

  deleteAll(prefix: string): void {
    this.#database.run('DELETE FROM state WHERE instr(key, ?) = 1', prefix);
  }
}
