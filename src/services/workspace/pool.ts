import { basename, dirname, join } from 'node:path';
import { sweep } from '../../base/process/sweep.ts';
import { CHECKOUT_LEASES, type Leases } from '../../base/store/leases.ts';
import { messageOf } from '../../core/errors.ts';
import { Checkout } from './checkout.ts';
import { listIfPresent, remove } from './files.ts';
import { git } from './git.ts';
import { makePoolFolder } from './location.ts';
import { CHECKOUT_NAME, recordedCheckouts } from './records.ts';
import { commitDraft, type Repository } from './repository.ts';
import { Sources } from './source.ts';

/**
 * Agents get `work` checkouts. Checks get `check` ones, which no agent has been in. A question gets no setup, and has
 * checkouts of its own so that it does not remove what a setup has installed in the others.
 */
type Purpose = 'work' | 'check' | 'question';

export interface Loan {
  checkout: Checkout;
  giveBack(): void;
}

/** Holds a folder for each step that is under way, named after its run. */
export function scratchFolderOf(poolFolder: string): string {
  return join(poolFolder, 'scratch');
}

/** Checkouts are kept between runs, since resetting one is far quicker than making one. */
export class Pool {
  readonly #repository: Repository;
  readonly #leases: Leases;
  readonly #sources = new Sources();

  constructor(repository: Repository, leases: Leases) {
    this.#repository = repository;
    this.#leases = leases;
    makePoolFolder(repository.poolFolder);
  }

  borrow(purpose: Purpose, run: string | null): Loan {
    let number = 1;
    while (!this.#leases.takeFree(`${CHECKOUT_LEASES}${purpose}-${number}`, run)) number++;
    const name = `${purpose}-${number}`;
    const checkout = this.#checkout(join(this.#repository.poolFolder, name));
    return { checkout, giveBack: () => this.#leases.release(`${CHECKOUT_LEASES}${name}`) };
  }

  /** Ends what dead processes left running, and takes their checkouts back. Returns notices on their edits. */
  async reclaim(): Promise<string[]> {
    const notices: string[] = [];
    for (const lease of this.#leases.abandoned(CHECKOUT_LEASES)) {
      await sweep({ owner: lease.owner });
      if (!this.#leases.takeOver(lease)) continue;
      for (const directory of this.directoriesOf(lease.name.slice(CHECKOUT_LEASES.length)))
        if (lease.run) notices.push(...(await this.salvage(this.#checkout(directory), lease.run)));
      this.#leases.release(lease.name);
    }
    return notices;
  }

  /** Keeps under a ref what an agent had written when it was stopped. Returns a notice if there was anything. */
  async salvage(checkout: Checkout, run: string): Promise<string[]> {
    const { root } = this.#repository;
    const editing = checkout.editing();
    if (!editing) return [];
    try {
      const tree = await checkout.snapshot();
      if (tree === editing.tree) return [];
      const ref = `refs/hive/interrupted/${run}/${tree.slice(0, 8)}`;
      await git(root, [
        'update-ref',
        ref,
        await commitDraft(root, tree, editing.base, `interrupted edits of run ${run}`),
      ]);
      const without = checkout.leftOut.length > 0 ? `, without the largest files, such as ${checkout.leftOut[0]}` : '';
      return [`The edits of an interrupted agent are kept at ${ref}${without}.`];
    } catch (error) {
      return [`The edits of an interrupted agent in run ${run} could not be kept: ${messageOf(error)}`];
    } finally {
      checkout.stopEditing();
    }
  }

  /** Removes the idle checkouts that lie in an earlier place. Call `reclaim` first, which saves the edits in them. */
  removeMoved(): void {
    const moved = this.#directories().filter((directory) => dirname(directory) !== this.#repository.poolFolder);
    for (const directory of moved) this.remove(basename(directory), [directory]);
    for (const folder of new Set(moved.map((directory) => dirname(directory))))
      if (!listIfPresent(folder).some((name) => CHECKOUT_NAME.test(name))) remove(folder);
  }

  /** The names of the checkouts that nobody is using. */
  idle(): string[] {
    const names = new Set(this.#directories().map((directory) => basename(directory)));
    return [...names].filter((name) => !this.#leases.holder(`${CHECKOUT_LEASES}${name}`));
  }

  /** A name has several folders if the pool has moved: with a renamed repository, or since an earlier Hive. */
  directoriesOf(name: string): string[] {
    return this.#directories().filter((directory) => basename(directory) === name);
  }

  remove(name: string, directories: string[] = this.directoriesOf(name)): void {
    if (!this.#leases.takeFree(`${CHECKOUT_LEASES}${name}`)) return;
    try {
      for (const directory of directories) this.#checkout(directory).destroy();
    } finally {
      this.#leases.release(`${CHECKOUT_LEASES}${name}`);
    }
  }

  #directories(): string[] {
    const { poolFolder, gitFolder } = this.#repository;
    const names = listIfPresent(poolFolder).filter((name) => CHECKOUT_NAME.test(name));
    return [...new Set([...names.map((name) => join(poolFolder, name)), ...recordedCheckouts(gitFolder)])];
  }

  #checkout(directory: string): Checkout {
    return new Checkout(this.#repository, this.#sources, directory);
  }
}
