import type { Database } from './database.ts';

/** Small JSON values by name. */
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

  delete(key: string): void {
    this.#database.run('DELETE FROM state WHERE key = ?', key);
  }

  deleteAll(prefix: string): void {
    this.#database.run('DELETE FROM state WHERE instr(key, ?) = 1', prefix);
  }
}
