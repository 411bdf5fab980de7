import type { Rejected } from './outcome.ts';
import { identityOf } from './progress.ts';
import type { Work } from './schemas/facts.ts';
import type { Phase } from './workflow.ts';

/** Only something outside the merge queue can make a run lose this often. Further losses count as revisions. */
const MAX_LOST_RACES = 10;

/** Decides how often one lane's work may go back. */
export class Revisions {
  #left: number;
  #lostRaces = 0;
  #lastRejected: string | undefined;

  constructor(limit: number) {
    this.#left = limit;
  }

  /** False once the limit is spent, or if the same work is rejected twice running for the same kind. */
  allowAnother({ action }: Phase, { kind, lostRace, disputable }: Rejected, work: Work): boolean {
    // Each of an examiner's few files fails in this way only once, since it then joins the change.
    if (disputable) return true;
    const rejected = `${kind} ${identityOf(work)}`;
    if (rejected === this.#lastRejected) return false;
    // A revised plan is new although the tree is not.
    this.#lastRejected = action === 'approval' && work.offer === 'draft' ? undefined : rejected;
    if (lostRace && this.#lostRaces++ < MAX_LOST_RACES) return true;
    return this.#left-- > 0;
  }
}
