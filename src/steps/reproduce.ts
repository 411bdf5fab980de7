import type { StepRequest } from '../core/engine.ts';
import type { HeldTest } from '../core/schemas/facts.ts';
import type { Finding, GivenTest } from '../core/schemas/finding.ts';
import { type GivenResult, openTestedTree, tryTests } from '../services/proof/given/tests.ts';
import { hold } from './held-tests.ts';
import type { ReplyFinding } from './review-reply.ts';
import type { Step } from './step.ts';

/** A reviewer's finding whose message says what came of its test. Without a result, no test was tried. */
export interface TriedFinding {
  finding: Finding;
  /** The name of the probe that shows it. */
  probe?: string;
  result?: GivenResult['result'];
  held?: HeldTest;
}

const ON_BASE: Record<GivenResult['result'], string> = {
  passes: 'It passes on the base, so this is a regression.',
  fails: 'It fails on the base too.',
  'not run': 'It could not be run on the base.',
};

function withResults(
  given: ReplyFinding,
  onWork: GivenResult | undefined,
  onBase: GivenResult | undefined,
  role: string,
): TriedFinding {
  const { test, probe, ...finding } = given;
  if (!test || !onWork) return { finding, probe };
  const { result } = onWork;
  const adding = (text: string): Finding => ({ ...finding, message: `${finding.message}\n${text}` });
  if (result === 'passes') return { result, finding: adding(`Not reproduced: its test ${test.path} passes.`) };
  if (result === 'not run')
    return {
      result,
      probe,
      finding: adding(`Not reproduced. Hive could not run its test ${test.path}: ${onWork.why}`),
    };
  const before = ON_BASE[onBase?.result ?? 'not run'];
  const reproduced = adding(`Hive reproduced this with ${test.path}. ${before}\n${onWork.output}`);
  return { result, finding: { ...reproduced, test }, held: hold(test, role, onWork.titles) };
}

async function tryOn(
  step: Step,
  base: string,
  commit: string,
  tests: GivenTest[],
): Promise<Map<GivenTest | undefined, GivenResult | undefined>> {
  const tested = tests.length > 0 ? await openTestedTree(step.checkContext, { base, candidate: commit }) : undefined;
  const tried = tested?.seen.runs.length ? await tryTests(tested, tests) : [];
  return new Map(tests.map((test, index) => [test, tried[index]]));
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
  const tried = await tryOn(step, work.base, work.commit, tests);
  const failing = tests.filter((test) => tried.get(test)?.result === 'fails');
  const onBase = work.commit === work.base ? tried : await tryOn(step, work.base, work.base, failing);
  return safe.map((finding) =>
    withResults(finding, tried.get(finding.test), onBase.get(finding.test), phase.role ?? phase.name),
  );
}
