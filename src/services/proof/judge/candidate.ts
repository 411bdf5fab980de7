// Whether the candidate's own tests are green.
import { listNames } from '../../../base/text/names.ts';
import { type Failed, failed, type Rejected, rejected } from '../../../core/outcome.ts';
import { identityOf, testsWith } from '../../ecosystems/inventory.ts';
import { type CheckRun, type Experiment, type Judging, type Observation, runOf } from '../experiment.ts';
import { type Case, NOT_RUN } from './comparison.ts';
import { explainUnsteady, findOldFailures, runOnBase } from './excuses.ts';
import { type CheckFailure, failuresIn, isCollision, keyOf, passesIn } from './failures.ts';
import { findMachineFault } from './machine-fault.ts';
import { refuse } from './refusal.ts';
import { selectFailures } from './selection.ts';

export interface Green {
  outcome: 'green';
  seen: Observation;
  goesOn: boolean;
  oldFailures: CheckFailure[];
  flaky: CheckFailure[];
  collided: CheckFailure[];
}

/** To go on after failed tests, a runner must hide its exit code. So Hive asks for that only where it expects failures. */
export function expectsFailures({ survey, base }: Case): boolean {
  return survey.knownFailures.length > 0 || failuresIn(base, []).some(({ file }) => file);
}

function without(failures: CheckFailure[], others: CheckFailure[]): CheckFailure[] {
  const keys = new Set(others.map(keyOf));
  return failures.filter((failure) => !keys.has(keyOf(failure)));
}

/** A failure counts only once it is seen again with no other run of the checks under way, and without Hive's tracing. */
function* confirm(first: Observation, experiment: Experiment, red: CheckFailure[]): Judging<CheckFailure[]> {
  const hadAdditions = first.runs.some(({ facts = [], uses = {} }) => facts.length + Object.keys(uses).length > 0);
  if (
    red.length === 0 ||
    !(hadAdditions || first.overlapped || red.some((failure) => failure.file || isCollision(failure)))
  )
    return red;
  const only = selectFailures(first, red) ?? experiment.only;
  const again = yield {
    what: 'the new code, again',
    side: 'candidate',
    only,
    keepsLinters: red.some(({ file }) => !file),
    alone: true,
    goesOn: experiment.goesOn,
  };
  return red.filter((failure) => !passesIn(again, failure));
}

/**
 * A run of some tests may fail only because others were left out. So its failure counts only if the same tests pass
 * alone on the base, or if the check has no single tests and so ran whole.
 */
function* refuseRun(
  of: Case,
  { only }: Experiment,
  seen: Observation,
  failures: CheckFailure[],
): Judging<Rejected | undefined> {
  if (!only) return refuse(of, seen, failures);
  const old = failures.filter((failure) => failure.file && passesIn(of.base, failure));
  const onBase = old.length > 0 ? yield* runOnBase(seen, old) : NOT_RUN;
  const certain = failures.filter(
    (failure) => !runOf(seen, failure.check)?.inventory || (old.includes(failure) && passesIn(onBase, failure)),
  );
  return certain.length > 0 ? refuse(of, seen, certain, [`Hive ran only ${listNames(only.files ?? [])}.`]) : undefined;
}

/** In a short run a runner's exit code may be about a coverage threshold. It is then the same on the base. */
function* failuresOfRun({ survey, base }: Case, experiment: Experiment, seen: Observation): Judging<CheckFailure[]> {
  const { only, keepsLinters, checks } = experiment;
  const [all, ofTests] = [false, true].map((isPart) => failuresIn(seen, survey.knownFailures, { base, isPart })) as [
    CheckFailure[],
    CheckFailure[],
  ];
  if (!only || all.length === ofTests.length) return all;
  if (!keepsLinters || ofTests.length > 0) return ofTests;
  const onBase = yield { what: 'the base, the same tests', side: 'base', only, checks, keepsLinters, goesOn: true };
  const hadTests = (check: string): boolean =>
    [seen, onBase].every((each) => runOf(each, check)?.inventory?.tests.length);
  return all.filter((failure) => passesIn(onBase, failure) || !hadTests(failure.check));
}

/**
 * The facts and uses of a run that broke off are incomplete, which leaves what it did not see in doubt. A test that
 * needed its runner's retry there stays flaky.
 */
function withTraceOf(first: Observation, plain: Observation): Observation {
  const runs = plain.runs.map((run) => {
    const { facts = [], uses, inventory: before = null } = runOf(first, run.name) ?? {};
    const retried = new Set(testsWith(before, 'passed').flatMap((test) => (test.flaky ? identityOf(test) : [])));
    const tests =
      run.inventory?.tests.map((test) => (retried.has(identityOf(test)) ? { ...test, flaky: true } : test)) ?? [];
    const inventory = run.inventory && { ...run.inventory, tests };
    return { ...run, inventory, uses, facts: facts.filter((fact) => !fact.startsWith('started-')) };
  });
  return { ...plain, runs };
}

type Judged = Green | Rejected | Failed | undefined;

/** A test that passes alone may still fail among the others, and a later step of the command may not have run yet. */
function* judgeAgain(
  of: Case,
  experiment: Experiment,
  first: Observation,
  red: CheckFailure[],
  known: CheckFailure[],
): Judging<Judged> {
  const goesOn = experiment.goesOn || red.some(({ file }) => file);
  const again = {
    ...experiment,
    what: 'the new code, without tracing',
    trace: undefined,
    alone: true,
    goesOn,
    attempt: 2,
  };
  const second = yield again;
  if (second.obstacle) return yield* refuseRun(of, experiment, first, red);
  const stillRed = without(yield* failuresOfRun(of, again, second), known);
  const twice = stillRed.filter((failure) => !passesIn(first, failure));
  const oldFailures = [...known, ...(yield* findOldFailures(of, second, twice))];
  if (without(twice, oldFailures).length > 0)
    return yield* refuseRun(of, experiment, second, without(twice, oldFailures));
  const { flaky, collided, blamed } = yield* explainUnsteady(
    of,
    first,
    without([...red, ...stillRed], oldFailures),
    experiment.trace ?? [],
  );
  if (blamed.length === 0)
    return { outcome: 'green', seen: withTraceOf(first, second), goesOn, oldFailures, flaky, collided };
  const note = `${listNames(blamed.map(({ name }) => name))} passed on another try. That does not count, since the change may be why it fails now and then.`;
  return refuse(of, without(blamed, red).length > 0 ? second : first, blamed, [note]);
}

/** Hive's watchers may break a version of a runner that they do not know. It then passes no test on either side. */
function* findUnreadableRunner({ base }: Case, seen: Observation): Judging<Failed | undefined> {
  const passesNothing = (run: CheckRun | undefined): boolean =>
    !run || (run.inventory !== null && run.badExit && testsWith(run.inventory, 'passed').length === 0);
  const checks = seen.runs.filter((run) => passesNothing(run) && passesNothing(runOf(base, run.name)));
  if (checks.length === 0 || failuresIn(seen, []).some((failure) => failure.file || isCollision(failure)))
    return undefined;
  const plain = yield { what: 'the new code, unwatched', side: 'candidate', unwatched: true, alone: true };
  const check = checks.find(({ name }) => runOf(plain, name)?.exitCode === 0);
  const advice = 'Let it write a JUnit or TAP file, and name that as its "report" in hive.yaml.';
  return check && failed('environment', `The check "${check.name}" fails only while Hive reads its runner. ${advice}`);
}

function judgeObstacle({ survey }: Case, message: string): Rejected | Failed {
  return survey.changes.length === 0
    ? failed('environment', message)
    : rejected('check_failed', 'Setup fails on the new code', [{ message }]);
}

/** A run that was ended because it lingered has still shown its failed tests. */
function tellsNothing({ machineFault, inventory, foreignCode }: CheckRun): boolean {
  return foreignCode.length > 0 || (machineFault !== undefined && testsWith(inventory, 'failed').length === 0);
}

/** Undefined where a short run can neither confirm nor refuse. */
export function* judgeCandidate(given: Case, experiment: Experiment): Judging<Judged> {
  const { only, goesOn = false } = experiment;
  const first = yield experiment;
  if (first.obstacle) return judgeObstacle(given, first.obstacle.message);
  const of = given.survey.changes.length === 0 ? { ...given, base: first } : given;
  if (only && first.runs.some(tellsNothing)) return undefined;
  const fault = only ? undefined : ((yield* findUnreadableRunner(of, first)) ?? findMachineFault(of, first));
  if (fault) return fault;

  const red = yield* failuresOfRun(of, experiment, first);
  // The hook excuses every failure that the base has too, so those need no further run.
  const excused = of.policy.excuses === 'all' ? yield* findOldFailures(of, first, red) : [];
  const steady = yield* confirm(first, experiment, without(red, excused));
  const oldFailures = [...excused, ...(yield* findOldFailures(of, first, steady))];
  const blamed = without(steady, oldFailures);
  if (blamed.length > 0) return yield* refuseRun(of, experiment, first, blamed);
  const brokeOff = !goesOn && oldFailures.some(({ file }) => file);
  if (brokeOff || without(red, oldFailures).length > 0)
    return yield* judgeAgain(of, experiment, first, red, oldFailures);
  return { outcome: 'green', seen: first, goesOn, oldFailures, flaky: [], collided: [] };
}
