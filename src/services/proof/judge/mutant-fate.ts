// What a run with a mutant shows, beside a run of the same tests without it.
import { listNames } from '../../../base/text/names.ts';
import type { TestResult } from '../../ecosystems/inventory.ts';
import { insert } from '../../source/language.ts';
import { type Experiment, type Judging, type Observation, type Selection, testsIn } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { type CheckFailure, failuresIn, isCollision, keyOf } from './failures.ts';
import { NOT_COMPILED, STACK_TRACE } from './machine-fault.ts';
import type { Mutant } from './mutant-order.ts';

export const OUT_OF_TIME = 'A few tests took all of limits.mutationTime.';

/** Some tests, seen to pass confined and without a mutant. */
export interface Control {
  experiment: Experiment;
  seen: Observation;
  /** The keys of failures that are no mutant's doing. */
  ignored: ReadonlySet<string>;
}

/** `refused`: a compiler or a busy port stopped the check, so the mutant does not count. */
export type Fate = 'killed' | 'survived' | 'refused';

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
export function* runControl(of: Comparison, only: Selection | undefined, mutants: Mutant[]): Judging<Control | string> {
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

export function countRun(tests: TestResult[]): number {
  return tests.filter(({ status }) => status !== 'skipped').length;
}

/** `expected` is how many tests run without the mutant. */
export function fateOf(of: Comparison, seen: Observation, ignored: Control['ignored'], expected: number): Fate {
  const red = redIn(of, seen, ignored);
  if (seen.runs.length === 0 || red.some((failure) => failure.cause === 'foreign' || isCollision(failure)))
    return 'refused';
  if (red.some(({ cause }) => cause === 'test')) return 'killed';
  const cutShort = seen.runs.flatMap(({ inventory }) => inventory?.cutShort ?? []);
  if (red.length + cutShort.length === 0 && countRun(testsIn(seen)) >= expected) return 'survived';
  if (
    [...red.map(({ message }) => message), ...seen.runs.map(({ output }) => output)].some((text) =>
      NOT_COMPILED.test(text),
    )
  )
    return 'refused';
  // A runner that dies while it loads the tests has reported none.
  const diedLoading = seen.runs.some(({ exitCode, output }) => exitCode === 0 || STACK_TRACE.test(output));
  // If the runner reports tests, a failure with only an exit code came from an earlier step, such as a compiler.
  const noticed = red.filter(({ cause }) => cause !== 'exit' || expected === 0);
  return noticed.length + cutShort.length > 0 || diedLoading ? 'killed' : 'refused';
}
