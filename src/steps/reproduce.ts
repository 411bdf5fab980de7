import type { StepRequest } from '../core/engine.ts';
import type { HeldTest } from '../core/schemas/facts.ts';
import type { Finding } from '../core/schemas/finding.ts';
import { openBench, type Trial, tryTests } from '../services/proof/given-tests.ts';
import { orSetupError } from '../services/proof/run-checks.ts';
import { hold } from './held-tests.ts';
import type { Step } from './step.ts';

/** A reviewer's finding whose message says what came of its test. Without a result, no test was tried. */
export interface TriedFinding {
  finding: Finding;
  result?: Trial['result'];
  held?: HeldTest;
}

function withTrial({ test, ...finding }: Finding, trial: Trial | undefined, role: string): TriedFinding {
  if (!test || !trial) return { finding };
  const { result } = trial;
  const adding = (text: string): Finding => ({ ...finding, message: `${finding.message}\n${text}` });
  if (result === 'passes') return { result, finding: adding(`Not reproduced: its test ${test.path} passes.`) };
  if (result === 'not run')
    return { result, finding: adding(`Not reproduced. Hive could not run its test ${test.path}: ${trial.why}`) };
  const reproduced = adding(`Hive reproduced this with ${test.path}:\n${trial.output}`);
  return { result, finding: { ...reproduced, test }, held: hold(test, role, trial.titles) };
}

/** Runs the findings' tests on the work. An answer has no code of its own to run them on. */
export async function reproduce(
  step: Step,
  { facts: { work }, phase }: StepRequest,
  findings: Finding[],
): Promise<TriedFinding[]> {
  // A test may join the change, and a commit may hold no secret.
  const safe = step.context.secrets.hideIn(findings);
  const tests = work.offer === 'answer' ? [] : safe.flatMap(({ test }) => test ?? []);
  const bench = tests.length > 0 ? await orSetupError(openBench(step.checkContext, work.base, work.commit)) : undefined;
  const trials = !bench || bench instanceof Error || bench.checks.length === 0 ? [] : await tryTests(bench, tests);
  return safe.map((finding) =>
    withTrial(finding, finding.test && trials[tests.indexOf(finding.test)], phase.role ?? phase.name),
  );
}
