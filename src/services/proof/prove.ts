import { SetupError } from '../../core/errors.ts';
import { type Outcome, passed } from '../../core/outcome.ts';
import type { ChangedFile, Evidence } from '../../core/schemas/evidence.ts';
import { adviseOnVenv } from '../ecosystems/python/environment.ts';
import { openTree } from '../source/tree.ts';
import { findChecks } from './checks.ts';
import { classify } from './classify.ts';
import type { CheckContext } from './context.ts';
import type { Observation } from './experiment.ts';
import { BASE_RUN, NOT_RUN } from './judge/comparison.ts';
import { failuresOf, isCollision, withoutPlainExits } from './judge/failures.ts';
import { judge } from './judge/judge.ts';
import { conduct, Lab } from './lab/lab.ts';
import { Memory } from './lab/memory.ts';
import { describePlan, plan } from './plan.ts';
import type { Policy } from './policy.ts';
import { surveyChange, type Trees } from './survey/survey.ts';

/** Hashes. The candidate may be the base itself. */
export type Commits = Record<'base' | 'candidate', string>;

export interface Explanation {
  files: Omit<ChangedFile, 'measured'>[];
  plan: string[];
}

export async function openTrees({ root }: CheckContext, commits: Commits): Promise<Trees> {
  const [base, candidate] = await Promise.all([openTree(root, commits.base), openTree(root, commits.candidate)]);
  return { base, candidate };
}

export async function prove(context: CheckContext, commits: Commits, policy: Policy): Promise<Outcome<Evidence>> {
  const trees = await openTrees(context, commits);
  const memory = await Memory.open(context, trees.candidate);
  const earlier = policy.reuses === 'verdict' && memory.verdict(Object.values(trees), policy);
  if (earlier) {
    context.notice('This tree has passed before, so no test was run again.');
    return passed(earlier);
  }
  const survey = await surveyChange(context, trees);
  const lab = new Lab(context, { trees, checks: survey.checks, code: survey.code, policy, memory });
  const { outcome, candidate, collided = [] } = await conduct(judge(survey, policy, memory.lastFailed()), lab);

  if (candidate) memory.keepObservation(trees.candidate, survey.checks, candidate);
  if (outcome.outcome === 'passed' && policy.reuses) memory.keepVerdict(Object.values(trees), policy, outcome.value);
  memory.keepFailed(
    outcome.outcome === 'rejected' && !candidate ? outcome.findings.flatMap(({ file }) => file ?? []) : [],
  );
  lab.noteCollision(collided);
  return outcome.outcome === 'failed' ? { ...outcome, message: outcome.message + adviseOnVenv(context.root) } : outcome;
}

/** What the proof takes each file for and what it would run, as far as it can tell without a run. */
export async function explain(context: CheckContext, commits: Commits, policy: Policy): Promise<Explanation> {
  const trees = await openTrees(context, commits);
  const [survey, memory] = await Promise.all([surveyChange(context, trees), Memory.open(context, trees.candidate)]);
  const observed = (side: keyof Trees): Observation =>
    (policy.reuses !== 'nothing' && memory.observation(trees[side], survey.checks, policy)) || NOT_RUN;
  const of = {
    survey,
    policy,
    base: observed('base'),
    ...classify(survey, policy, observed('base'), observed('candidate')),
  };
  const files = of.roles.map(({ path, role, reason }) => ({ path, role, reason }));
  const hasPassed = policy.reuses === 'verdict' && memory.verdict(Object.values(trees), policy);
  return {
    files,
    plan: hasPassed ? ['Run nothing: this tree has passed before.'] : describePlan(of, plan(of, memory.lastFailed())),
  };
}

/** Runs the checks on one commit by itself, and keeps the result for the proofs that have it as their base. */
export async function observeCommit(
  context: CheckContext,
  commit: string,
  policy: Pick<Policy, 'reuses'> = {},
): Promise<Observation> {
  const trees = await openTrees(context, { base: commit, candidate: commit });
  const checks = await findChecks(context.settings, trees.base);
  if (checks.length === 0) return NOT_RUN;
  const memory = await Memory.open(context, trees.base);
  const lab = new Lab(context, { trees, checks, code: [], policy: { ...policy, excuses: 'none' }, memory });
  return lab.observe({ ...BASE_RUN, mayBeCached: true });
}

/** Names the tests, files or checks that are red on a commit. Throws `SetupError` where it cannot be set up. */
export async function redOn(context: CheckContext, commit: string): Promise<string[]> {
  const { runs, obstacle } = await observeCommit(context, commit);
  if (obstacle) throw new SetupError(obstacle.message);
  // A missing program gets its own message once a candidate has run, and an agent's own tests may hold a port.
  const failures = runs.flatMap((run) =>
    run.machineFault === 'missing' ? [] : failuresOf(run, context.settings.knownFailures),
  );
  return [...new Set(withoutPlainExits(failures).flatMap((failure) => (isCollision(failure) ? [] : failure.name)))];
}
