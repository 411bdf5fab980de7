import { posix } from 'node:path';
import * as z from 'zod';
import { clip, firstLine } from '../base/text/clip.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { passed, rejected } from '../core/outcome.ts';
import { consultWithProse } from './consult.ts';
import { optionalList } from './reply.ts';
import { diffOf } from './review-diff.ts';
import { reviewPrompt } from './review-prompt.ts';
import type { Step } from './step.ts';

const finding = z.object({
  message: z.string(),
  file: z.string().optional().catch(undefined),
  line: z.number().optional().catch(undefined),
});

const schema = z.object({
  verdict: z.enum(['pass', 'revise']),
  score: z.number().min(0).max(100),
  summary: z.string().optional().catch(undefined),
  findings: optionalList(finding),
  approvedTestChanges: optionalList(z.string().transform((path) => posix.normalize(path))),
});

const NO_FINDING = `The reviewer named no defect. Compare the work with each part of the task, mend what falls short, \
and say in your reply what you checked.`;

export async function review(step: Step, request: StepRequest): Promise<StepOutcome<'review'>> {
  const { limits, testChanges } = step.context.spec.config;
  const diff = await diffOf(step.context.repository.root, request.facts.work);
  const reply = await consultWithProse(step, request, reviewPrompt(step, request, diff.text), schema);
  if (reply.outcome !== 'passed') return reply;
  const { verdict, score, findings, approvedTestChanges } = reply.value.value;
  const summary = clip(reply.value.value.summary?.trim() || reply.value.prose, 8000);

  const changed = testChanges === 'reviewer' ? (request.facts.evidence?.testChanges ?? []) : [];
  const approved = [...approvedTestChanges, ...(step.context.spec.check?.approved ?? [])];
  const unapproved = changed.filter(({ file }) => !approved.includes(file));
  if (unapproved.length > 0) {
    const message = `What the tests expect was changed without approval: ${unapproved.map(({ file }) => file).join(', ')}`;
    return rejected('tampering', message, [...unapproved, ...findings]);
  }
  if (verdict === 'pass' && score >= limits.minScore) {
    return passed({ reviews: [{ agent: request.agent ?? '', score, findings, sawCutDiff: diff.isCut }] });
  }
  const reasons = findings.length === 0 && summary ? [{ message: summary }] : findings;
  const headline =
    verdict === 'pass' ? `The score of ${score} is under ${limits.minScore}` : `Sent back with a score of ${score}`;
  if (!reasons[0]) return rejected('rejected', `${headline}.`, [{ message: NO_FINDING }]);
  return rejected('rejected', `${headline}: ${firstLine(reasons[0].message, 200)}`, reasons);
}
