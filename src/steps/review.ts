import { posix } from 'node:path';
import * as z from 'zod';
import { firstLine } from '../base/text/clip.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { passed, rejected } from '../core/outcome.ts';
import { consult } from './consult.ts';
import { optionalList } from './reply.ts';
import { diffOf, reviewPrompt } from './review-prompt.ts';
import type { Step } from './step.ts';

const finding = z.object({
  message: z.string(),
  file: z.string().optional().catch(undefined),
  line: z.number().optional().catch(undefined),
});

const schema = z.object({
  verdict: z.enum(['pass', 'revise']),
  score: z.number().min(0).max(100),
  findings: optionalList(finding),
  approvedTestChanges: optionalList(z.string().transform((path) => posix.normalize(path))),
});

export async function review(step: Step, request: StepRequest): Promise<StepOutcome<'review'>> {
  const { limits, testChanges } = step.context.spec.config;
  const diff = await diffOf(step.context.repository.root, request.facts.work);
  const reply = await consult(step, request, reviewPrompt(step, request, diff.text), schema);
  if (reply.outcome !== 'passed') return reply;
  const { verdict, score, findings, approvedTestChanges } = reply.value;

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
  const summary =
    verdict === 'pass' ? `The score of ${score} is under ${limits.minScore}` : `Sent back with a score of ${score}`;
  return rejected('rejected', `${summary}${findings[0] ? `: ${firstLine(findings[0].message, 200)}` : '.'}`, findings);
}
