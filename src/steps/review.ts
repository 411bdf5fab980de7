import { posix } from 'node:path';
import * as z from 'zod';
import { clip, firstLine } from '../base/text/clip.ts';
import { awaitingApproval } from '../core/approvals.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import type { Facts } from '../core/facts.ts';
import { withHeldTests } from '../core/held-tests.ts';
import { passed, type Rejected, rejected } from '../core/outcome.ts';
import type { Finding } from '../core/schemas/finding.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import { consultWithProse } from './consult.ts';
import { testInReply } from './held-tests.ts';
import { optionalList } from './reply.ts';
import { reproduce, type TriedFinding } from './reproduce.ts';
import { diffOf } from './review-diff.ts';
import { reviewPrompt } from './review-prompt.ts';
import type { Step } from './step.ts';
import { refuseGaps, unapprovedGaps } from './strict.ts';

const finding = z.object({
  message: z.string(),
  file: z.string().optional().catch(undefined),
  line: z.number().optional().catch(undefined),
  test: testInReply.optional(),
});

const paths = optionalList(z.string().transform((path) => posix.normalize(path)));

const schema = z.object({
  verdict: z.enum(['pass', 'revise']),
  score: z.number().min(0).max(100),
  summary: z.string().optional().catch(undefined),
  findings: optionalList(finding),
  approvedTestChanges: paths,
  approvedGaps: paths,
});

const NO_FINDING = `The reviewer named no defect. Compare the work with each part of the task, mend what falls short, \
and say in your reply what you checked.`;

type Reply = z.infer<typeof schema>;

function findingsOf(tried: TriedFinding[]): Finding[] {
  return tried.map(({ finding }) => finding);
}

function sendBack(headline: string, reasons: Finding[]): Rejected {
  if (!reasons[0]) return rejected('rejected', `${headline}.`, [{ message: NO_FINDING }]);
  return rejected('rejected', `${headline}: ${firstLine(reasons[0].message, 200)}`, reasons);
}

function refuseTestChanges(
  spec: RunSpec,
  { evidence }: Facts,
  reply: Reply,
  findings: Finding[],
): Rejected | undefined {
  const changed = spec.config.testChanges === 'reviewer' ? (evidence?.testChanges ?? []) : [];
  const approved = [...reply.approvedTestChanges, ...(spec.check?.approved ?? [])];
  const unapproved = changed.filter(({ file }) => !approved.includes(file));
  if (unapproved.length === 0) return undefined;
  const message = `What the tests expect was changed without approval: ${unapproved.map(({ file }) => file).join(', ')}`;
  return awaitingApproval('tampering', message, unapproved, findings);
}

function refuseWork(
  request: StepRequest,
  headline: string,
  summary: string,
  tried: TriedFinding[],
  standing: Finding[],
): Rejected {
  if (tried.length === 0) return sendBack(headline, summary ? [{ message: summary }] : []);
  if (request.unreproduced || tried.some(({ result }) => !result))
    return sendBack(headline, standing.length > 0 ? standing : findingsOf(tried));
  const message = 'Hive reproduced none of the findings, so the reviewer is asked again.';
  return { ...rejected('rejected', message, findingsOf(tried)), unreproduced: true };
}

export async function review(step: Step, request: StepRequest): Promise<StepOutcome<'review'>> {
  const { spec, repository } = step.context;
  const { work, evidence } = request.facts;
  const diff = await diffOf(repository.root, work);
  const answer = await consultWithProse(step, request, reviewPrompt(step, request, diff.text), schema);
  if (answer.outcome !== 'passed') return answer;
  const { value: reply, prose } = answer.value;
  const { verdict, score } = reply;
  const summary = clip(reply.summary?.trim() || prose, 8000);

  const tried = await reproduce(step, request, reply.findings);
  // The executor gets the reproduced findings first, and none that a passing test has refuted.
  const reproduced = tried.filter(({ held }) => held);
  const standing = findingsOf([...reproduced, ...tried.filter(({ held, result }) => !held && result !== 'passes')]);
  const tampering = refuseTestChanges(spec, request.facts, reply, standing);
  if (reproduced.length > 0) {
    const tests = reproduced.flatMap(({ held }) => held ?? []);
    return { ...(tampering ?? sendBack('Hive reproduced a finding', standing)), work: withHeldTests(work, tests) };
  }
  if (tampering) return tampering;
  const { minScore } = spec.config.limits;
  if (verdict === 'revise') return refuseWork(request, `Sent back with a score of ${score}`, summary, tried, standing);
  if (score < minScore)
    return refuseWork(request, `The score of ${score} is under ${minScore}`, summary, tried, standing);
  const gaps = evidence?.gapsToApprove ? unapprovedGaps(spec, evidence, reply.approvedGaps) : [];
  if (gaps.length > 0) return refuseGaps(gaps, standing);
  const passing = { agent: request.agent ?? '', score, findings: findingsOf(tried), sawCutDiff: diff.isCut };
  return passed({ reviews: [{ ...passing, summary: clip(summary, 1000) || undefined }] });
}
