import type { NoteCount } from './engine.ts';
import { whyUnverified } from './evidence.ts';
import type { Facts, Rejection } from './facts.ts';
import { probedEvidence, withInspections } from './inspections.ts';
import type { Action, Inspection, Work } from './schemas/facts.ts';
import type { Phase } from './workflow.ts';

/** Tells one piece of work from another. */
export function identityOf({ base, tree, offer, reply, heldTests = [] }: Work): string {
  // Deleting a held test brings an earlier tree back, which must not bring its passes back.
  return `${base} ${tree} ${offer === 'answer' ? reply : ''}${heldTests.map(({ id }) => id)}`;
}

/** Which phases of a lane hold a pass, and what those passes established. */
export class Progress {
  readonly #phases: Phase[];
  readonly #given: Facts;
  readonly #passes = new Map<Phase, { subject: string; value: Partial<Facts>; notesRead: number }>();
  readonly #rejections: Rejection[];
  #inspections: Inspection[];
  #lastAuthor: Phase | undefined;
  #owesRevision: Phase | undefined;
  #noteTotal = 0;
  work: Work;

  constructor(phases: Phase[], given: Facts) {
    // Copied, since a phase that is listed twice needs two passes.
    this.#phases = phases.map((phase) => ({ ...phase }));
    this.#given = given;
    this.#rejections = [...given.rejections];
    this.#inspections = given.inspections ?? [];
    this.work = given.work;
  }

  /** The phase that must revise rejected work, else the first phase that applies and has no valid pass. */
  next(): Phase | undefined {
    if (this.#owesRevision) return this.#owesRevision;
    const facts = this.facts();
    return this.#phases.find((phase) => this.#applies(phase, facts) && !this.#heldValue(phase));
  }

  /** The builder that is listed right after an examiner, if it is due. The two work at the same time. */
  builderBeside(phase: Phase): Phase | undefined {
    const following = this.#phases[this.#phases.indexOf(phase) + 1];
    const isDue = phase.action === 'examine' && following?.action === 'build' && !this.#heldValue(following);
    return isDue ? following : undefined;
  }

  facts(): Facts {
    const values = this.#phases.map((phase) => this.#heldValue(phase));
    const reviews = values.flatMap((value) => value?.reviews ?? []);
    const dissent = values.flatMap((value) => value?.dissent ?? []);
    const own = { reviews, dissent, work: this.work, rejections: [...this.#rejections] };
    const facts: Facts = Object.assign({}, this.#given, ...values, own);
    if (this.#inspections.length === 0) return facts;
    facts.inspections = this.#inspections;
    return { ...facts, evidence: probedEvidence(facts) };
  }

  /** What reviewers saw outlasts their verdicts, so that their probes meet each revision. */
  remember(inspections: Inspection[]): void {
    this.#inspections = withInspections(this.#inspections, inspections);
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

  /** The last builder, examiners and reviewers must have read all that the user said, or their pass lapses. */
  #mustReadNotes(phase: Phase): boolean {
    return (
      ['review', 'examine'].includes(phase.action) ||
      phase === this.#phases.findLast(({ action }) => action === 'build')
    );
  }

  /** Identifies what a phase has judged. The phase's pass lapses when this value changes. */
  #subjectOf(phase: Phase): string {
    const work = identityOf(this.work);
    switch (phase.action) {
      case 'test':
        return `${work} ${JSON.stringify(this.#valuesOf('examine').map(({ exam }) => exam))}`;
      case 'review':
        return `${work} ${this.#changedTests()} ${this.#valuesOf('test').flatMap(({ evidence }) => evidence?.gapsToApprove ?? [])}`;
      case 'approval':
      case 'custom':
        return this.#followsBuild(phase) ? work : '';
      case 'plan':
      case 'build':
      case 'examine':
      case 'land':
      case 'pm':
      case 'scout':
      case 'architect':
      case 'reflect':
        return '';
    }
  }

  #valuesOf(action: Action): Partial<Facts>[] {
    return this.#phases.flatMap((phase) => (phase.action === action && this.#heldValue(phase)) || []);
  }

  #changedTests(): string[] {
    return this.#valuesOf('test').flatMap(({ evidence }) => evidence?.testChanges.map(({ file }) => file) ?? []);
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
        return work.offer === 'change' && evidence !== undefined && !whyUnverified(evidence);
      case 'scout':
      case 'architect':
        return Boolean(milestone);
      case 'plan':
      case 'build':
      case 'examine':
      case 'custom':
      case 'pm':
      case 'reflect':
        return true;
    }
  }
}
