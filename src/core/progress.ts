import type { NoteCount } from './engine.ts';
import type { Facts, Rejection } from './facts.ts';
import type { Work } from './schemas/facts.ts';
import type { Phase } from './workflow.ts';

/** Tells one piece of work from another. */
export function identityOf({ base, tree, offer, reply }: Work): string {
  return `${base} ${tree} ${offer === 'answer' ? reply : ''}`;
}

/** Which phases of a lane hold a pass, and what those passes established. */
export class Progress {
  readonly #phases: Phase[];
  readonly #given: Facts;
  readonly #passes = new Map<Phase, { subject: string; value: Partial<Facts>; notesRead: number }>();
  readonly #rejections: Rejection[];
  #lastAuthor: Phase | undefined;
  #owesRevision: Phase | undefined;
  #noteTotal = 0;
  work: Work;

  constructor(phases: Phase[], given: Facts) {
    // Copied, since a phase that is listed twice needs two passes.
    this.#phases = phases.map((phase) => ({ ...phase }));
    this.#given = given;
    this.#rejections = [...given.rejections];
    this.work = given.work;
  }

  /** The phase that must revise rejected work, else the first phase that applies and has no valid pass. */
  next(): Phase | undefined {
    if (this.#owesRevision) return this.#owesRevision;
    const facts = this.facts();
    return this.#phases.find((phase) => this.#applies(phase, facts) && !this.#heldValue(phase));
  }

  facts(): Facts {
    const values = this.#phases.map((phase) => this.#heldValue(phase));
    const reviews = values.flatMap((value) => value?.reviews ?? []);
    const dissent = values.flatMap((value) => value?.dissent ?? []);
    const own = { reviews, dissent, work: this.work, rejections: [...this.#rejections] };
    return Object.assign({}, this.#given, ...values, own);
  }

  pass(phase: Phase, value: Partial<Facts>, notes: NoteCount = { read: 0, total: 0 }): void {
    // Work that has landed cannot be taken back, so a note that came during the landing changes nothing.
    if (phase.action !== 'land') this.#noteTotal = Math.max(this.#noteTotal, notes.total);
    this.work = value.work ?? this.work;
    this.#owesRevision = undefined;
    if (phase.action === 'build' || (phase.action === 'plan' && this.work.offer === 'draft')) this.#lastAuthor = phase;
    this.#passes.set(phase, { subject: this.#subjectOf(phase), value, notesRead: notes.read });
  }

  /** A note broke into a step. Its draft is kept, and whoever must read the note goes next. */
  interrupt(draft: Work | undefined, notes: NoteCount | undefined): void {
    this.work = draft ?? this.work;
    this.#noteTotal = Math.max(this.#noteTotal, notes?.total ?? 0);
  }

  /** Gives the rejected thing back to whoever made it. False if nobody did, so that nobody can revise it. */
  sendBack(phase: Phase, rejection: Rejection): boolean {
    this.#rejections.push(rejection);
    this.#owesRevision = phase.action === 'build' ? phase : this.#lastAuthor;
    return this.#owesRevision !== undefined;
  }

  #heldValue(phase: Phase): Partial<Facts> | undefined {
    const pass = this.#passes.get(phase);
    if (pass?.subject !== this.#subjectOf(phase)) return undefined;
    return this.#mustReadNotes(phase) && pass.notesRead < this.#noteTotal ? undefined : pass.value;
  }

  /** The last builder and the reviewers must have read all that the user said, or their pass lapses. */
  #mustReadNotes(phase: Phase): boolean {
    return phase.action === 'review' || phase === this.#phases.findLast(({ action }) => action === 'build');
  }

  /** Identifies what a phase has judged. The phase's pass lapses when this value changes. */
  #subjectOf(phase: Phase): string {
    const work = identityOf(this.work);
    switch (phase.action) {
      case 'test':
        return work;
      case 'review':
        return `${work} ${this.#changedTests()}`;
      case 'approval':
      case 'custom':
        return this.#followsBuild(phase) ? work : '';
      case 'plan':
      case 'build':
      case 'land':
      case 'pm':
      case 'scout':
      case 'architect':
      case 'reflect':
        return '';
    }
  }

  #changedTests(): string[] {
    const testers = this.#phases.filter(({ action }) => action === 'test');
    return testers.flatMap((tester) => this.#heldValue(tester)?.evidence?.testChanges.map(({ file }) => file) ?? []);
  }

  #followsBuild(phase: Phase): boolean {
    return this.#phases.slice(0, this.#phases.indexOf(phase)).some(({ action }) => action === 'build');
  }

  #applies(phase: Phase, { work, evidence, milestone }: Facts): boolean {
    switch (phase.action) {
      case 'test':
        return work.offer === 'change' || (work.offer === 'unchanged' && !phase.forChangesOnly);
      case 'review':
        return work.offer !== 'draft';
      case 'approval':
        return !phase.forTestChanges || this.#changedTests().length > 0;
      case 'land':
        return work.offer === 'change' && Boolean(evidence?.checks.length);
      case 'scout':
      case 'architect':
        return Boolean(milestone);
      case 'plan':
      case 'build':
      case 'custom':
      case 'pm':
      case 'reflect':
        return true;
    }
  }
}
