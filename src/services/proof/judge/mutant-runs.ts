// Runs one mutant after another, within the time for all.
import { type Experiment, type Judging, type Observation, type Selection, testsIn } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { type Control, countRun, type Fate, fateOf, OUT_OF_TIME, runControl } from './mutant-fate.ts';
import type { Mutant } from './mutant-order.ts';
import { estimateMs, MutantTests, msOf } from './mutant-tests.ts';

/** A run counts as hung after this many times the run without a mutant, and this much more. */
const PATIENCE = { factor: 3, extraMs: 3000 };
const MEMORY = { factor: 3, leastBytes: 512 * 2 ** 20 };

function patienceAfter(seen: Observation): number {
  return msOf(seen) * PATIENCE.factor + PATIENCE.extraMs;
}

function hasHung({ runs }: Observation): boolean {
  return runs.some(({ confined }) => confined?.hung);
}

function keyOfSelection(only: Selection | undefined): string {
  return JSON.stringify(only) ?? '';
}

export class MutantRuns {
  readonly #of: Comparison;
  readonly #mutants: Mutant[];
  readonly #tests: MutantTests;
  readonly #controls = new Map<string, Control | string>();
  #spentMs = 0;
  shortfall = '';

  constructor(of: Comparison, mutants: Mutant[]) {
    this.#of = of;
    this.#tests = new MutantTests(of);
    // Keeps only the start of the list: a large change has thousands of mutants, and few are ever tried.
    this.#mutants = mutants.slice(0, of.survey.mutation.limit * 10);
  }

  *#observe(
    { file, row, change, start, end, text }: Mutant,
    { experiment, ignored }: Omit<Control, 'seen'>,
    limits: Experiment['confined'],
  ): Judging<Observation> {
    const goesOn = this.#of.goesOn || ignored.size > 0;
    const confined = { alter: { [file.path]: [{ start, end, text }] }, stopsAtFailure: !goesOn, ...limits };
    const seen = yield { ...experiment, what: `a mutant of ${file.path}:${row + 1}: ${change}`, goesOn, confined };
    this.#spentMs += msOf(seen);
    return seen;
  }

  /**
   * A run in which all tests pass needs no control. So once some tests were seen to work confined, others meet the
   * mutant first.
   */
  *#runAhead(mutant: Mutant, only: Selection | undefined): Judging<Observation | undefined> {
    const { candidate, excused, survey } = this.#of;
    const known = [...this.#controls.values()].find((each) => typeof each === 'object');
    const leftMs = survey.mutation.budgetMs - this.#spentMs;
    if (known?.ignored !== excused || this.#controls.has(keyOfSelection(only)) || estimateMs(candidate, only) > leftMs)
      return undefined;
    const patienceMs = Math.min(patienceAfter(candidate), survey.mutation.budgetMs);
    const seen = yield* this.#observe(mutant, { ...known, experiment: { ...known.experiment, only } }, { patienceMs });
    return hasHung(seen) ? undefined : seen;
  }

  /** A mutant that hangs counts as noticed only if the tests without it are still quick, since the machine may be slow. */
  *#judge(mutant: Mutant, control: Control, ahead: Observation | undefined): Judging<Fate> {
    const patienceMs = patienceAfter(control.seen);
    const peakBytes = Math.max(...control.seen.runs.map(({ confined }) => confined?.peakBytes ?? 0));
    const memoryBytes = Math.max(MEMORY.leastBytes, peakBytes * MEMORY.factor);
    const fits = ahead && control.ignored === this.#of.excused;
    const seen = fits ? ahead : yield* this.#observe(mutant, control, { patienceMs, memoryBytes });
    if (!hasHung(seen)) return fateOf(this.#of, seen, control.ignored, countRun(testsIn(control.seen)));
    const again = yield { ...control.experiment, attempt: this.#spentMs };
    return msOf(again) < patienceMs / 2 ? 'killed' : 'refused';
  }

  /** A sentence says why these tests cannot meet a mutant. */
  *#control(only: Selection | undefined, runsLeft: number): Judging<Control | string> {
    const { candidate, survey } = this.#of;
    const known = this.#controls.get(keyOfSelection(only));
    if (typeof known === 'string') return known;
    const neededMs = this.#spentMs + (known ? msOf(known.seen) : runsLeft * estimateMs(candidate, only));
    if (neededMs > survey.mutation.budgetMs)
      return `With these tests, the next needs a limits.mutationTime over ${Math.ceil(neededMs / 1000)}s.`;
    const control = known ?? (yield* runControl(this.#of, only, this.#mutants));
    if (!known && typeof control === 'object') this.#spentMs += msOf(control.seen);
    if (control === OUT_OF_TIME) this.#spentMs += survey.mutation.budgetMs;
    this.#controls.set(keyOfSelection(only), control);
    return control;
  }

  /** `unclear`: these tests could not be used, or not all of them were found, as one with a random name is not. */
  *#fateAmong(mutant: Mutant, only: Selection | undefined): Judging<Fate | 'unclear'> {
    const { candidate, excused } = this.#of;
    const ahead = yield* this.#runAhead(mutant, only);
    const expected =
      only?.tests?.length ?? countRun(testsIn(candidate).filter(({ file }) => only?.files?.includes(file) ?? true));
    if (ahead && fateOf(this.#of, ahead, excused, expected) === 'survived') return 'survived';
    const control = yield* this.#control(only, ahead ? 1 : 2);
    if (typeof control === 'string') {
      this.shortfall = control;
      return 'unclear';
    }
    const fate = yield* this.#judge(mutant, control, ahead);
    const ranAll = testsIn(control.seen, 'passed').length >= (only?.tests?.length ?? 0);
    return fate === 'survived' && !ranAll ? 'unclear' : fate;
  }

  /** Undefined where the mutant could not be tried. `shortfall` then says why. */
  *fateOf(mutant: Mutant): Judging<Fate | undefined> {
    for (const { only, isComplete } of this.#tests.stagesOf(mutant)) {
      const fate = yield* this.#fateAmong(mutant, only);
      if (fate !== 'unclear' && (fate !== 'survived' || isComplete)) return fate;
    }
    return undefined;
  }
}
