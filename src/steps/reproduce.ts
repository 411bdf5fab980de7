import type { StepRequest } from '../core/engine.ts';
import type { HeldTest } from '../core/schemas/facts.ts';
import type { Finding, GivenTest } from '../core/schemas/finding.ts';
import { openBench, type Trial, tryTests } from '../services/proof/given-tests.ts';
import { orSetupError } from '../services/proof/run-checks.ts';
import { hold } from './held-tests.ts';
import type { ReplyFinding } from './review-reply.ts';
import type { Step } from './step.ts';

/** A reviewer's finding whose message says what came of its test. Without a result, no test was tried. */
export interface TriedFinding {
  finding: Finding;
  /** The name of the probe that shows it. */
  probe?: string;
  result?: Trial['result'];
  held?: HeldTest;
}

const ON_BASE: Record<Trial['result'], string> = {
  passes: 'It passes on the base, so this is a regression.',
  fails: 'It fails on the base too.',
  'not run': 'It could not be run on the base.',
};

function withTrials(
  given: ReplyFinding,
  trial: Trial | undefined,
  onBase: Trial | undefined,
  role: string,
): TriedFinding {
  const { test, probe, ...finding } = given;
  if (!test || !trial) return { finding, probe };
  const { result } = trial;
  const adding = (text: string): Finding => ({ ...finding, message: `${finding.message}\n${text}` });
  if (result === 'passes') return { result, finding: adding(`Not reproduced: its test ${test.path} passes.`) };
  if (result === 'not run')
    return { result, probe, finding: adding(`Not reproduced. Hive could not run its test ${test.path}: ${trial.why}`) };
  const before = ON_BASE[onBase?.result ?? 'not run'];
  const reproduced = adding(`Hive reproduced this with ${test.path}. ${before}\n${trial.output}`);
  return { result, finding: { ...reproduced, test }, held: hold(test, role, trial.titles) };
}

async function tryOn(
  step: Step,
  base: string,
  commit: string,
  tests: GivenTest[],
): Promise<Map<GivenTest | undefined, Trial | undefined>> {
  const bench = tests.length > 0 ? await orSetupError(openBench(step.checkContext, base, commit)) : undefined;
  const trials = !bench || bench instanceof Error || bench.checks.length === 0 ? [] : await tryTests(bench, tests);
  return new Map(tests.map((test, index) => [test, trials[index]]));
}

/** Runs the findings' tests on the work, and those that fail on its base too. An answer has no code to run them on. */
export async function reproduce(
  step: Step,
  { facts: { work }, phase }: StepRequest,
  findings: ReplyFinding[],
): Promise<TriedFinding[]> {
  // A test may join the change, and a commit may hold no secret.
  const safe = step.context.secrets.hideIn(findings);
  const tests = work.offer === 'answer' ? [] : safe.flatMap(({ test }) => test ?? []);
  const trials = await tryOn(step, work.base, work.commit, tests);
  const failing = tests.filter((test) => trials.get(test)?.result === 'fails');
  const onBase = work.commit === work.base ? trials : await tryOn(step, work.base, work.base, failing);
  return safe.map((finding) =>
    withTrials(finding, trials.get(finding.test), onBase.get(finding.test), phase.role ?? phase.name),
  );
}
