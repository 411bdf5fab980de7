import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, type Owner, thisOwner } from '../process/owner.ts';
import type { Database } from './database.ts';

interface Lease {
  name: string;
  owner: Owner;
  run: string | null;
}

export const LOOP_LEASE = 'loop';
export const CHECKOUT_LEASES = 'checkout/';

const POLL_MS = 20;

/** Locks that hold across processes, and that a dead process does not keep. */
export class Leases {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Succeeds only if nobody, alive or dead, holds it. */
  takeFree(name: string, run: string | null = null): boolean {
    return this.#database.run('INSERT OR IGNORE INTO leases VALUES (?, ?, ?)', name, thisOwner(), run) > 0;
  }

  takeOver({ name, owner }: Lease): boolean {
    return this.#database.run('UPDATE leases SET owner = ? WHERE name = ? AND owner = ?', thisOwner(), name, owner) > 0;
  }

  take(name: string): boolean {
    const held = this.holder(name);
    return held ? !isAlive(held.owner) && this.takeOver(held) : this.takeFree(name);
  }

  holder(name: string): Lease | undefined {
    return this.#database.get<Lease>('SELECT * FROM leases WHERE name = ?', name);
  }

  heldFor(run: string): Lease[] {
    return this.#database.all<Lease>('SELECT * FROM leases WHERE run = ? ORDER BY name', run);
  }

  abandoned(prefix: string): Lease[] {
    const leases = this.#database.all<Lease>('SELECT * FROM leases WHERE instr(name, ?) = 1', prefix);
    return leases.filter(({ owner }) => !isAlive(owner));
  }

  release(name: string): void {
    this.#database.run('DELETE FROM leases WHERE name = ? AND owner = ?', name, thisOwner());
  }

  async exclusively<Result>(name: string, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    while (!this.take(name)) await sleep(POLL_MS, undefined, { signal });
    try {
      return await work();
    } finally {
      this.release(name);
    }
  }
}
