// The verdict on a change. It is a pure function of the survey, the policy and what the experiments show.
import { failed, type Outcome, passed, rejected } from '../../../core/outcome.ts';
import type { Evidence } from '../../../core/schemas/evidence.ts';
import { identityOf } from '../../ecosystems/inventory.ts';
import { classify } from '../classify.ts';
import { type Judging, type Observation, type Selection, testsIn } from '../experiment.ts';
import { type Plan, plan } from '../plan.ts';
import type { Policy } from '../policy.ts';
import type { Survey } from '../survey/survey.ts';
import { reviewTests, withGates } from './blame.ts';
import { type Green, judgeCandidate } from './candidate.ts';
import { BASE_RUN, type Case, type Comparison, NOT_RUN } from './comparison.ts';
import { completed } from './completed.ts';
import { measureDepth, summariseDepth } from './depth.ts';
import { gatherEvidence } from './evidence.ts';
import { keyOf } from './failures.ts';
import { findRedToGreen } from './red-to-green.ts';

export interface Verdict {
  outcome: Outcome<Evidence>;
  /** Set once the candidate's own tests are green. */
  candidate?: Observation;
  /** The names of what failed only beside another run of the checks. */
  collided?: string[];
}

function judgeUnchecked(of: Case): Outcome<Evidence> {
  const reason =
    of.survey.checksNotDue.length > 0
      ? 'No check has paths that this change touches.'
      : 'The project has no check to run.';
  if (of.policy.demandsRedToGreen)
    return rejected('unproven', reason, [{ message: 'Add tests, and a command that runs them.' }]);
  const depth = of.policy.verdictOnly ? {} : summariseDepth(of);
  return passed({ ...depth, checks: [], redToGreen: [], testChanges: withGates(of), notChecked: [reason] });
}

/** A test may skip itself because one that it depends on was left out. */
function missedIdleTests({ base }: Case, { idle }: Selection, seen: Observation): boolean {
  const passed = new Set(idle && testsIn(base, 'passed').map(identityOf));
  return testsIn(seen, 'skipped').some((test) => passed.has(identityOf(test)));
}

/** A green run with the whole suite's results, or else why the candidate is not green. */
function* runCandidate(of: Case, { first, quick, whole }: Plan): Judging<[Green, Observation] | Outcome<never>> {
  const short = quick ?? first;
  const early = short && (yield* judgeCandidate(of, short));
  if (early && early.outcome !== 'green') return early;
  if (early && quick?.only && !missedIdleTests(of, quick.only, early.seen))
    return [early, completed(early.seen, quick.only, of.base)];
  const result = (yield* judgeCandidate(of, whole)) ?? failed('crash', 'A whole run gave no verdict.');
  return result.outcome === 'green'
    ? [{ ...result, flaky: [...result.flaky, ...(early?.flaky ?? [])] }, result.seen]
    : result;
}

function* judgeGreen(of: Comparison, green: Green, traced: string[]): Judging<Outcome<Evidence>> {
  const testChanges = yield* reviewTests(of);
  if (!Array.isArray(testChanges)) return testChanges;
  const evidence = gatherEvidence(of, green, green.seen);
  const { notChecked } = evidence;
  // A check that waits for an approval is refused as it stands, so it gets no further runs yet.
  const isRefused = of.policy.approved && testChanges.some(({ file }) => !of.policy.approved?.includes(file));
  const redToGreen = isRefused && !of.policy.demandsRedToGreen ? [] : yield* findRedToGreen(of);
  if (!redToGreen) notChecked.push("The new tests were not run on the base's code, because setup failed there.");
  if (of.policy.demandsRedToGreen && !redToGreen?.length) {
    const advice = { message: 'Add a test that fails without this change and passes with it.' };
    const findings = [advice, ...testChanges, ...notChecked.map((message) => ({ message }))];
    return rejected('unproven', "No test fails on the base's code and passes on the new code", findings);
  }
  const depth = of.policy.verdictOnly || isRefused ? { notChecked: [] } : yield* measureDepth(of, traced);
  return passed({
    ...evidence,
    ...depth,
    redToGreen: redToGreen ?? [],
    testChanges,
    notChecked: [...notChecked, ...depth.notChecked],
  });
}

export function* judge(survey: Survey, policy: Policy, lastFailed: string[] = []): Judging<Verdict> {
  const needsBase = survey.checks.length > 0 && survey.changes.length > 0 && !survey.isNewProject;
  const cached = needsBase ? yield { ...BASE_RUN, mayBeCached: true } : NOT_RUN;
  if (cached.obstacle) return { outcome: failed('environment', cached.obstacle.message) };
  const before: Case = { survey, policy, base: cached, ...classify(survey, policy, cached, NOT_RUN) };
  if (survey.checks.length === 0) return { outcome: judgeUnchecked(before) };

  const planned = plan(before, lastFailed);
  const result = yield* runCandidate(before, planned);
  if (!Array.isArray(result)) return { outcome: result };

  const [green, candidate] = result;
  const base = survey.changes.length === 0 ? candidate : cached;
  const excused = new Set([...green.oldFailures, ...green.flaky].map(keyOf));
  const after: Comparison = {
    ...before,
    ...classify(survey, policy, base, candidate),
    base,
    candidate,
    excused,
    goesOn: green.goesOn,
  };
  const outcome = yield* judgeGreen(after, green, planned.whole.trace ?? []);
  return { outcome, candidate, collided: green.collided.map(({ name }) => name) };
}
