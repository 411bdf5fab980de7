// Puts small faults into the changed lines, and sees whether the tests that run them notice.
import { count } from '../../../base/text/count.ts';
import { listNames } from '../../../base/text/names.ts';
import type { MutantResults } from '../../../core/schemas/evidence.ts';
import { insert } from '../../source/language.ts';
import { type Experiment, type Judging, type Observation, type Selection, testsIn } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { type CheckFailure, failuresIn, isCollision, keyOf } from './failures.ts';
import { isLive } from './lines.ts';
import { type Mutant, NEAR_ROWS } from './mutant-order.ts';
import { estimateMs, MutantTests, msOf } from './mutant-tests.ts';
import { NOT_COMPILED, STACK_TRACE } from './refusal.ts';

/** A run counts as hung after this many times the run without a mutant, and this much more. */
const PATIENCE = { factor: 3, extraMs: 3000 };
const MEMORY = { factor: 3, leastBytes: 512 * 2 ** 20 };
const OUT_OF_TIME = 'A few tests took all of limits.mutationTime.';

export interface MutantOutcome {
  results: MutantResults | null;
  /** Why fewer were tried than the limit allows. */
  shortfall?: string;
}

/** Some tests, seen to pass confined and without a mutant. */
interface Control {
  experiment: Experiment;
  seen: Observation;
  /** The keys of failures that are no mutant's doing. */
  ignored: ReadonlySet<string>;
}

/** `refused`: a compiler or a busy port stopped the check, so the mutant does not count. */
type Fate = 'killed' | 'survived' | 'refused';

function redIn({ survey }: Comparison, seen: Observation, ignored: ReadonlySet<string>): CheckFailure[] {
  return failuresIn(seen, survey.knownFailures, { isPart: true }).filter((failure) => !ignored.has(keyOf(failure)));
}

/** The checks that report tests or ran changed code. With `withBuilds` also those before them, which may build what they need. */
function testingChecks({ candidate }: Comparison, withBuilds: boolean): string[] {
  const testing = candidate.runs.filter(
    ({ inventory, facts = [] }) => inventory?.tests.length || facts.some((fact) => fact.startsWith('ran-')),
  );
  const runs = withBuilds
    ? candidate.runs.slice(0, candidate.runs.findLastIndex((run) => testing.includes(run)) + 1)
    : testing;
  return (testing.length > 0 ? runs : candidate.runs).map(({ name }) => name);
}

/**
 * Runs the tests with only a space added where each mutant would go. A test that fails then reads the source as text,
 * and would seem to notice any mutant. Returns the reason where the tests cannot be used.
 */
function* runControl(of: Comparison, only: Selection | undefined, mutants: Mutant[]): Judging<Control | string> {
  const blanks: Record<string, ReturnType<typeof insert>[]> = {};
  for (const { file, end } of mutants) blanks[file.path] = [...(blanks[file.path] ?? []), insert(end, ' ')];
  const common = { what: 'the new code, confined', side: 'candidate', only, goesOn: of.goesOn } as const;
  // A runner that cannot leave single tests out may take far longer than they do.
  const patienceMs = only?.tests && of.survey.mutation.budgetMs;
  const experiment: Experiment = {
    ...common,
    checks: testingChecks(of, false),
    confined: { alter: blanks, patienceMs },
  };
  const isSound = (seen: Observation): boolean =>
    redIn(of, seen, of.excused).length === 0 &&
    (testsIn(seen, 'passed').length > 0 || testsIn(of.candidate).length === 0);
  const blanked = yield experiment;
  if (blanked.obstacle) return blanked.obstacle.message;
  if (patienceMs && blanked.runs.some(({ confined }) => confined?.hung)) return OUT_OF_TIME;
  if (isSound(blanked)) return { experiment, seen: blanked, ignored: of.excused };
  const plain: Experiment = { ...common, checks: testingChecks(of, true), confined: { alter: {}, explains: true } };
  const seen = yield plain;
  const readers = redIn(of, yield { ...plain, goesOn: true, confined: { alter: blanks } }, of.excused).filter(
    ({ cause }) => cause === 'test',
  );
  if (isSound(seen)) return { experiment: plain, seen, ignored: new Set([...of.excused, ...readers.map(keyOf)]) };
  const names = listNames(redIn(of, seen, of.excused).map(({ name }) => name)) || 'the tests';
  if (!isSound(yield { ...plain, confined: undefined }))
    return `These fail when they run apart from the other tests, or a second time: ${names}.`;
  const line =
    seen.runs.map(({ confined }) => confined?.allowingLine).find((each) => each && each !== 'confine: false') ??
    'confine: false';
  return `Mutants run confined, and these pass only outside: ${names}. To allow what they need, write in hive.yaml: ${line}`;
}

function fateOf(of: Comparison, seen: Observation, control: Control): Fate {
  const red = redIn(of, seen, control.ignored);
  if (seen.runs.length === 0 || red.some((failure) => failure.cause === 'foreign' || isCollision(failure)))
    return 'refused';
  if (red.some(({ cause }) => cause === 'test')) return 'killed';
  const cutShort = seen.runs.flatMap(({ inventory }) => inventory?.cutShort ?? []);
  const ran = (each: Observation): number => testsIn(each).filter(({ status }) => status !== 'skipped').length;
  if (red.length + cutShort.length === 0 && ran(seen) >= ran(control.seen)) return 'survived';
  if (
    [...red.map(({ message }) => message), ...seen.runs.map(({ output }) => output)].some((text) =>
      NOT_COMPILED.test(text),
    )
  )
    return 'refused';
  // A runner that dies while it loads the tests has reported none.
  const diedLoading = seen.runs.some(({ exitCode, output }) => exitCode === 0 || STACK_TRACE.test(output));
  // If the runner reports tests, a failure with only an exit code came from an earlier step, such as a compiler.
  const noticed = red.filter(({ cause }) => cause !== 'exit' || ran(control.seen) === 0);
  return noticed.length + cutShort.length > 0 || diedLoading ? 'killed' : 'refused';
}

/** Tries mutants in order, and keeps count of the time. */
class MutantRuns {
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

  /**
   * A mutant that hangs counts as noticed only if the tests without it are still quick, since the machine may be slow.
   */
  *#run(mutant: Mutant, control: Control): Judging<Fate> {
    const { file, row, change, start, end, text } = mutant;
    const patienceMs = msOf(control.seen) * PATIENCE.factor + PATIENCE.extraMs;
    const peakBytes = Math.max(...control.seen.runs.map(({ confined }) => confined?.peakBytes ?? 0));
    const goesOn = this.#of.goesOn || control.ignored.size > 0;
    const alter = { [file.path]: [{ start, end, text }] };
    const confined = {
      alter,
      stopsAtFailure: !goesOn,
      patienceMs,
      memoryBytes: Math.max(MEMORY.leastBytes, peakBytes * MEMORY.factor),
    };
    const seen = yield {
      ...control.experiment,
      what: `a mutant of ${file.path}:${row + 1}: ${change}`,
      goesOn,
      confined,
    };
    this.#spentMs += msOf(seen);
    if (!seen.runs.some((run) => run.confined?.hung)) return fateOf(this.#of, seen, control);
    const again = yield { ...control.experiment, attempt: this.#spentMs };
    return msOf(again) < patienceMs / 2 ? 'killed' : 'refused';
  }

  /** A sentence says why these tests cannot meet a mutant. */
  *#control(only: Selection | undefined): Judging<Control | string> {
    const { candidate, survey } = this.#of;
    const key = JSON.stringify(only) ?? '';
    const known = this.#controls.get(key);
    if (typeof known === 'string') return known;
    const neededMs = this.#spentMs + (known ? msOf(known.seen) : 2 * estimateMs(candidate, only));
    if (neededMs > survey.mutation.budgetMs)
      return `With these tests, the next needs a limits.mutationTime over ${Math.ceil(neededMs / 1000)}s.`;
    const control = known ?? (yield* runControl(this.#of, only, this.#mutants));
    if (!known && typeof control === 'object') this.#spentMs += msOf(control.seen);
    if (control === OUT_OF_TIME) this.#spentMs += survey.mutation.budgetMs;
    this.#controls.set(key, control);
    return control;
  }

  /** Undefined where the mutant could not be tried. `shortfall` then says why. */
  *fateOf(mutant: Mutant): Judging<Fate | undefined> {
    for (const { only, isComplete } of this.#tests.stagesOf(mutant)) {
      const control = yield* this.#control(only);
      if (typeof control === 'string') {
        this.shortfall = control;
        continue;
      }
      const fate = yield* this.#run(mutant, control);
      // A test with a random name is not found again.
      const ranAll = testsIn(control.seen, 'passed').length >= (only?.tests?.length ?? 0);
      if (fate !== 'survived' || (isComplete && ranAll)) return fate;
    }
    return undefined;
  }
}

type Tried = Mutant & { survives: boolean };

/** Whether `survivor` says all that `mutant` could: it is on the same line, skips the mutant's branch, or is the same fault close by. */
function isTold(mutant: Mutant, survivor: Tried): boolean {
  const { file, row, kind, change, branch: [first, last] = [row, row] } = survivor;
  if (!survivor.survives || file !== mutant.file) return false;
  const isSkipped = kind === 'never' && mutant.row >= first && mutant.row <= last;
  return row === mutant.row || isSkipped || (change === mutant.change && Math.abs(row - mutant.row) <= NEAR_ROWS);
}

/** Mutants of a file that the tests run only as `setup` built it would all survive. */
function* withoutDeadFiles(of: Comparison, tried: Tried[]): Judging<Tried[]> {
  const live = new Set(tried.filter(({ survives }) => !survives).map(({ file }) => file));
  for (const { file } of tried) if (!live.has(file) && (yield* isLive(of, file))) live.add(file);
  return tried.filter(({ file }) => live.has(file));
}

/** Tries mutants up to the limit on their number. Running out of time leaves the rest untried. */
export function* tryMutants(of: Comparison, mutants: Mutant[]): Judging<MutantOutcome> {
  if (mutants.length === 0) return { results: null };
  const runs = new MutantRuns(of, mutants);
  const all: Tried[] = [];
  let [overLimit, impossible] = [0, 0];
  for (const mutant of mutants) {
    if (all.some((survivor) => isTold(mutant, survivor))) continue;
    const hasRoom = all.length < of.survey.mutation.limit;
    const fate = hasRoom ? yield* runs.fateOf(mutant) : undefined;
    if (fate === 'killed' || fate === 'survived') all.push({ ...mutant, survives: fate === 'survived' });
    overLimit += Number(!hasRoom);
    impossible += Number(hasRoom && !fate);
  }
  const isRepeated = (mutant: Tried, index: number): boolean =>
    mutant.survives && all.slice(index + 1).some((later) => isTold(mutant, later));
  const tried = yield* withoutDeadFiles(
    of,
    all.filter((mutant, index) => !isRepeated(mutant, index)),
  );
  const survived = tried
    .filter(({ survives }) => survives)
    .map(({ file, row, change, kind, code }) => ({ file: file.path, line: row + 1, change, kind, code }))
    .sort((one, other) => one.file.localeCompare(other.file, 'en') || one.line - other.line);
  const untried =
    tried.length > 0
      ? `Hive could not try ${count(impossible, 'mutant')}.`
      : `No mutant was tried (${mutants.length} found).`;
  return {
    results: tried.length > 0 ? { tried: tried.length, survived, untried: overLimit + impossible } : null,
    shortfall: impossible > 0 ? `${untried} ${runs.shortfall}` : undefined,
  };
}
