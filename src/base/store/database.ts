import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { EnvironmentError, messageOf, UsageError } from '../../core/errors.ts';
import { holdsWords } from '../text/search.ts';
import { withSecretsDecrypted, withSecretsEncrypted } from './encryption.ts';
import { MIGRATIONS } from './migrations.ts';

type Parameter = string | number | null;

const BUSY_TIMEOUT_MS = 30_000;

function toStored(value: Parameter): Parameter {
  return typeof value === 'string' ? withSecretsEncrypted(value) : value;
}

function fromStored(row: Record<string, unknown>): unknown {
  for (const [name, value] of Object.entries(row))
    if (typeof value === 'string') row[name] = withSecretsDecrypted(value);
  return row;
}

export class Database {
  readonly #file: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(file: string) {
    this.#file = file;
    this.#connection = this.#guarded(() => new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS }));
    // SQLite itself ignores the case only of ASCII letters.
    this.#connection.function('holds_words', (text: string, search: string) => Number(holdsWords(text, search)));
    if (this.#version() < MIGRATIONS.length) this.#migrate();
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#guarded(
      () =>
        this.#prepared(sql)
          .all(...parameters.map(toStored))
          .map(fromStored) as Row[],
    );
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all<Row>(sql, ...parameters)[0];
  }

  /** Returns how many rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.#guarded(() => Number(this.#prepared(sql).run(...parameters.map(toStored)).changes));
  }

  /** All or nothing, with no other writer in between. Inside another transaction it joins that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#connection.isTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#connection.isTransaction) this.run('ROLLBACK');
    }
  }

  /** Gives the space of deleted rows back to the disk. */
  shrink(): void {
    this.#guarded(() => this.#connection.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)'));
  }

  close(): void {
    this.#connection.close();
  }

  #prepared(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new EnvironmentError(`Hive's store ${this.#file} failed: ${messageOf(error)}`, { cause: error });
    }
  }

  #version(): number {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version <= MIGRATIONS.length) return version;
    throw new UsageError(
      `${this.#file} was written by a newer Hive (format ${version}; this one reads up to ${MIGRATIONS.length}). Upgrade Hive.`,
    );
  }

  #migrate(): void {
    this.#useWriteAheadLog();
    this.transaction(() => {
      for (const migration of MIGRATIONS.slice(this.#version())) this.#guarded(() => this.#connection.exec(migration));
      this.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  /** SQLite does not wait out its busy timeout for this switch, and several first runs may make it at once. */
  #useWriteAheadLog(deadline: number = Date.now() + BUSY_TIMEOUT_MS): void {
    for (;;) {
      try {
        this.get('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (!messageOf(error).includes('locked') || Date.now() > deadline) throw error;
      }
    }
  }
}
