import type { Work } from '../../core/schemas/facts.ts';
import type { Checkout } from './checkout.ts';
import type { Loan, Pool } from './pool.ts';

interface AgentCheckout extends Loan {
  preparedFor?: string;
  /** The commit whose files the checkout is known to hold. */
  holds?: string;
}

/** The checkouts of one run's agents. A seat keeps its folder, since agents find their conversations by it. */
export class AgentCheckouts {
  readonly #pool: Pool;
  readonly #run: string;
  readonly #byName = new Map<string, AgentCheckout>();
  readonly #reading = new Set<string>();

  constructor(pool: Pool, run: string) {
    this.#pool = pool;
    this.#run = run;
  }

  async enter(
    name: string,
    work: Work,
    prepare: (checkout: Checkout, commit: string) => Promise<void>,
    purpose: 'work' | 'question' = 'work',
  ): Promise<Checkout> {
    const borrowed = this.#byName.get(name) ?? (this.#pool.borrow(purpose, this.#run) as AgentCheckout);
    this.#byName.set(name, borrowed);
    const { checkout } = borrowed;
    // Only a whole reset clears what an agent left in submodules.
    let holds = checkout.hasSubmodules ? undefined : borrowed.holds;
    borrowed.holds = undefined;
    const isForReader = this.#reading.has(name);
    const mayHoldIgnored = borrowed.preparedFor === work.base;
    checkout.dropRepository();
    // Prepared on the base, so that an executor can still mend a setup that it broke.
    if (borrowed.preparedFor !== work.base || !checkout.reattach()) {
      await prepare(checkout, work.base);
      borrowed.preparedFor = work.base;
      holds = work.base;
    }
    if (holds !== work.commit) await checkout.moveTo(work.commit);
    else await checkout.resetRepository(work.commit);
    const ignoredToo = isForReader && mayHoldIgnored;
    if (holds !== work.commit || ignoredToo) await checkout.clean({ ignoredToo });
    return checkout;
  }

  /** Says whether the seat's next agent only reads. A reader must not see ignored files that an executor left. */
  expect(name: string, access: 'read' | 'write'): void {
    if (access === 'read') this.#reading.add(name);
    else this.#reading.delete(name);
  }

  /** The seat's checkout as its last step left it, if it has one. */
  checkoutOf(name: string): Checkout | undefined {
    return this.#byName.get(name)?.checkout;
  }

  /** Spares the next step a reset. */
  leaveClean(name: string, commit: string): void {
    const borrowed = this.#byName.get(name);
    if (borrowed) borrowed.holds = commit;
  }

  /** Returns notices on edits that were under way. */
  async giveBack(): Promise<string[]> {
    const notices: string[] = [];
    for (const [name, borrowed] of this.#byName) {
      this.#byName.delete(name);
      notices.push(...(await this.#pool.salvage(borrowed.checkout, this.#run)));
      borrowed.giveBack();
    }
    return notices;
  }
}
