// Which failures of the candidate are not the change's: old ones, flaky ones, and those of Hive's own making.
import { mayBeCode } from '../classify.ts';
import { type Judging, type Observation, testsIn } from '../experiment.ts';
import type { Case } from './comparison.ts';
import { type CheckFailure, errorOf, failuresIn, isCollision, keyOf, passesIn } from './failures.ts';
import { isEditedTest } from './losses.ts';
import { isUsedIn, seenToReach, selectFailures } from './selection.ts';

/** How often a test of the changed code must pass alone, after it failed beside another run of the checks. */
const RUNS_AFTER_OVERLAP = 3;

export function* runOnBase(seen: Observation, failures: CheckFailure[]): Judging<Observation> {
  return yield { what: 'the base, the failed tests', side: 'base', only: selectFailures(seen, failures), goesOn: true };
}

/** Those of the failures that are of unedited tests, and are seen to run no function that the change touches. */
function* unrelatedAmong(of: Case, seen: Observation, failures: CheckFailure[]): Judging<CheckFailure[]> {
  const { survey, roles } = of;
  const changed = roles.filter(mayBeCode).map(({ path }) => path);
  const parsed = survey.code.filter(({ path }) => changed.includes(path));
  const marked = parsed.filter(({ entries }) => entries.length > 0).map(({ path }) => path);
  const unmarkable = changed.filter((path) => parsed.find((file) => file.path === path)?.changesOuterCode ?? true);
  const [related, suspect] = [seenToReach(seen, unmarkable), seenToReach(seen, marked)];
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
  const isClear = ranAll && !mayRunCopy && run.runs.every(({ facts = [] }) => facts.length === 0);
  return isClear ? open : open.filter((failure) => !doubtful.includes(failure));
}

/** Those of the candidate's failures that the base has too, as far as the policy excuses them. */
export function* findOldFailures(of: Case, seen: Observation, failures: CheckFailure[]): Judging<CheckFailure[]> {
  const { policy, survey, base } = of;
  if (policy.excuses === 'none' || survey.changes.length === 0 || base.runs.length === 0) return [];
  const sameIn = (other: Observation, among: CheckFailure[]): CheckFailure[] => {
    const errors = new Map(failuresIn(other, survey.knownFailures).map((each) => [keyOf(each), errorOf(each.message)]));
    return among.filter((each) =>
      policy.excuses === 'all' ? errors.has(keyOf(each)) : errors.get(keyOf(each)) === errorOf(each.message),
    );
  };
  if (policy.excuses === 'all') return sameIn(base, failures);
  const unedited = failures.filter((failure) => failure.file && !isEditedTest(survey, failure));
  if (unedited.length === 0 || testsIn(seen, 'passed').length === 0) return [];
  const afresh = base.isCached ? yield* runOnBase(seen, unedited) : base;
  return yield* unrelatedAmong(of, seen, sameIn(afresh, unedited));
}

export interface Unsteady {
  flaky: CheckFailure[];
  /** They failed only beside another run of the checks. */
  collided: CheckFailure[];
  /** The change itself may be why they fail now and then. */
  blamed: CheckFailure[];
}

/** Sorts failures that passed in another run. `trace` is that of the run in which they failed. */
export function* explainUnsteady(
  of: Case,
  seen: Observation,
  failures: CheckFailure[],
  trace: string[],
): Judging<Unsteady> {
  const collided = failures.filter(isCollision);
  const flaky = yield* unrelatedAmong(
    of,
    seen,
    failures.filter((each) => !collided.includes(each)),
  );
  let blamed = failures.filter((each) => !collided.includes(each) && !flaky.includes(each));
  if (blamed.length === 0) return { flaky, collided, blamed };
  const again = {
    what: 'the new code, once more',
    side: 'candidate',
    only: selectFailures(seen, blamed),
    alone: true,
    goesOn: true,
  } as const;
  const traced = yield { ...again, trace };
  // What fails again with Hive's additions, and not without them, is Hive's fault.
  blamed = blamed.filter((each) => passesIn(traced, each));
  if (!seen.overlapped) return { flaky, collided, blamed };
  for (let attempt = 1; attempt < RUNS_AFTER_OVERLAP && blamed.length > 0; attempt++) {
    const run = yield { ...again, attempt };
    if (!blamed.every((each) => passesIn(run, each))) return { flaky, collided, blamed };
  }
  return { flaky, collided: [...collided, ...blamed], blamed: [] };
}
