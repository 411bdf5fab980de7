// Which failures of the candidate are not the change's: old ones, flaky ones, and those of Hive's own making.
import { isSource } from '../../ecosystems/table.ts';
import { mayBeCode } from '../classify.ts';
import { type Experiment, type Judging, type Observation, testsIn } from '../experiment.ts';
import { BASE_RUN, type Case } from './comparison.ts';
import {
  type CheckFailure,
  errorKindsOf,
  failuresIn,
  isCollision,
  keyOf,
  passesIn,
  withoutPlaces,
} from './failures.ts';
import { isEditedTest } from './losses.ts';
import { isUsedIn, mayRunUnseen, seenToReach, selectFailures } from './selection.ts';

/** How often a test of the changed code must pass alone, after it failed beside another run of the checks. */
const RUNS_AFTER_OVERLAP = 3;
/** How often a test must fail again under tracing before Hive takes the blame. */
const RUNS_WITH_TRACING = 3;

export function* runOnBase(seen: Observation, failures: CheckFailure[]): Judging<Observation> {
  return yield { what: 'the base, the failed tests', side: 'base', only: selectFailures(seen, failures), goesOn: true };
}

/** A test that passed among the others may fail only because it ran alone. A whole run then has to tell. */
function* freshBase({ base }: Case, seen: Observation, failures: CheckFailure[]): Judging<Observation> {
  if (!base.isCached) return base;
  const part = yield* runOnBase(seen, failures);
  return failures.some((failure) => passesIn(base, failure) && !passesIn(part, failure)) ? yield BASE_RUN : part;
}

/** The failed tests that were not edited, and were seen to call no function that the change touches in `changed`. */
function* unrelatedAmong(
  of: Case,
  seen: Observation,
  failures: CheckFailure[],
  changed: string[],
): Judging<CheckFailure[]> {
  const { survey } = of;
  const parsed = survey.code.filter(({ path }) => changed.includes(path));
  const marked = parsed.filter(({ entries }) => entries.length > 0).map(({ path }) => path);
  const markable = new Set(parsed.filter((file) => !file.hasUnmarkable && !file.changesMarkup).map(({ path }) => path));
  const [related, suspect] = [
    seenToReach(
      seen,
      changed.filter((path) => !markable.has(path)),
    ),
    seenToReach(seen, marked),
  ];
  const open = failures.filter(
    (failure) => failure.file && !isEditedTest(survey, failure) && !related.includes(failure.file),
  );
  const doubtful = open.filter(({ file }) => suspect.includes(file));
  if (doubtful.length === 0) return open;
  const run = yield {
    what: 'the new code with marks, the failed tests',
    side: 'candidate',
    only: selectFailures(seen, doubtful),
    marks: { on: 'entries', files: marked },
    trace: [],
    goesOn: true,
  };
  const failing = new Set(failuresIn(run, survey.knownFailures).map(keyOf));
  const ranAll = doubtful.every((failure) => failing.has(keyOf(failure)) || passesIn(run, failure));
  const mayRunCopy = survey.setupMayBuild && !marked.every((path) => isUsedIn(run, path));
  const isUnseen = parsed.some((file) => mayRunUnseen(run, file));
  const isClear = ranAll && !mayRunCopy && !isUnseen && run.runs.every(({ facts = [] }) => facts.length === 0);
  return isClear ? open : open.filter((failure) => !doubtful.includes(failure));
}

function withOuterChanges({ survey }: Case, changed: string[]): string[] {
  return survey.code
    .filter(({ path, changesOuterCode }) => changesOuterCode && changed.includes(path))
    .map(({ path }) => path);
}

/**
 * The candidate's failures that the base has too, as far as the policy excuses them. The same kind of error is enough,
 * since a message may hold a random value. Hive cannot see who reads a changed constant, so a test that might read one
 * must fail with the same message, and must not load the constant's file directly.
 */
export function* findOldFailures(of: Case, seen: Observation, failures: CheckFailure[]): Judging<CheckFailure[]> {
  const { policy, survey, base, roles } = of;
  if (policy.excuses === 'none' || survey.changes.length === 0 || base.runs.length === 0) return [];
  const messagesIn = (other: Observation): Map<string, string> =>
    new Map(failuresIn(other, survey.knownFailures).map((each) => [keyOf(each), each.message]));
  if (policy.excuses === 'all') {
    const old = messagesIn(base);
    return failures.filter((failure) => old.has(keyOf(failure)));
  }
  const unedited = failures.filter((failure) => failure.file && !isEditedTest(survey, failure));
  if (unedited.length === 0 || testsIn(seen, 'passed').length === 0) return [];
  const afresh = messagesIn(yield* freshBase(of, seen, unedited));
  const changed = roles.filter(mayBeCode).map(({ path }) => path);
  const outer = withOuterChanges(of, changed);
  const mayRead = new Set(seenToReach(seen, outer));
  const loads = new Set(
    seen.runs
      .flatMap(({ uses = {} }) => outer.flatMap((path) => uses[path] ?? []))
      .map((user) => user.replace(/^~/, '')),
  );
  const same = unedited.filter(({ file, message, ...failure }) => {
    const before = afresh.get(keyOf({ file, message, ...failure }));
    if (before === undefined) return false;
    if (!mayRead.has(file)) return errorKindsOf(before) === errorKindsOf(message);
    return isUsedIn(seen, file) && !loads.has(file) && withoutPlaces(before) === withoutPlaces(message);
  });
  return yield* unrelatedAmong(of, seen, same, changed);
}

export interface Unsteady {
  flaky: CheckFailure[];
  /** They failed only beside another run of the checks. */
  collided: CheckFailure[];
  /** The change itself may be why they fail now and then. */
  blamed: CheckFailure[];
}

/** The failures that Hive's own tracing causes: they occur in every traced run, and in no plain one. */
function* causedByTracing(
  { survey }: Case,
  again: Experiment,
  trace: string[],
  failures: CheckFailure[],
): Judging<CheckFailure[]> {
  let left = failures;
  for (let attempt = 1; attempt <= RUNS_WITH_TRACING && left.length > 0; attempt++) {
    const failing = new Set(failuresIn(yield { ...again, trace, attempt }, survey.knownFailures).map(keyOf));
    left = left.filter((failure) => failing.has(keyOf(failure)));
  }
  if (left.length === 0) return [];
  const plain = yield again;
  return left.filter((failure) => passesIn(plain, failure));
}

/**
 * Finds out why tests failed in the traced run `seen` and passed in another: a collision, the tracing, or flakiness.
 */
export function* explainUnsteady(
  of: Case,
  seen: Observation,
  failures: CheckFailure[],
  trace: string[],
): Judging<Unsteady> {
  const collided = failures.filter(isCollision);
  // A changed helper or fixture can make a test flaky as well as changed code can.
  const changed = of.roles
    .filter(({ path, role }) => role !== 'docs' && !of.testFiles.has(path) && (role !== 'gate' || isSource(path)))
    .map(({ path }) => path);
  const mayRead = seenToReach(seen, withOuterChanges(of, changed));
  const flaky = yield* unrelatedAmong(
    of,
    seen,
    failures.filter((each) => !collided.includes(each) && !mayRead.includes(each.file)),
    changed,
  );
  const rest = failures.filter((each) => !collided.includes(each) && !flaky.includes(each));
  const again = {
    what: 'the new code, once more',
    side: 'candidate',
    only: selectFailures(seen, rest),
    alone: true,
    goesOn: true,
  } as const;
  const hives = yield* causedByTracing(
    of,
    again,
    trace,
    rest.filter((each) => !passesIn(seen, each)),
  );
  const blamed = rest.filter((each) => !hives.includes(each));
  if (!seen.overlapped || blamed.some((each) => passesIn(seen, each))) return { flaky, collided, blamed };
  for (let attempt = 1; attempt < RUNS_AFTER_OVERLAP && blamed.length > 0; attempt++) {
    const run = yield { ...again, attempt };
    if (!blamed.every((each) => passesIn(run, each))) return { flaky, collided, blamed };
  }
  return { flaky, collided: [...collided, ...blamed], blamed: [] };
}
