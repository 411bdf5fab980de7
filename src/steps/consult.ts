import type * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import type { StepRequest } from '../core/engine.ts';
import { type Failed, failed, type Outcome } from '../core/outcome.ts';
import { callAgent } from './call.ts';
import { parseReply } from './reply.ts';
import type { Step } from './step.ts';

export function wroteFiles(phase: string, changed: string[]): Failed {
  return failed(
    'wrote_files',
    `The ${phase} phase may not change files, but changed ${clip(changed.join(', '), 500)}.`,
  );
}

/** Asks an agent that may only read for a structured reply. */
export async function consult<Value>(
  step: Step,
  request: StepRequest,
  prompt: string,
  schema: z.ZodType<Value>,
): Promise<Outcome<Value>> {
  const { checkouts } = step.context;
  const { work, landed } = request.facts;
  const subject = landed ? { ...work, base: landed, commit: landed } : work;
  const checkout = await checkouts.enter(request.seat, subject, step.prepare.bind(step));
  const reply = await callAgent(step, request, { prompt, cwd: checkout.directory, access: 'read' });
  const changed = await checkout.changes();
  if (changed.length > 0) return wroteFiles(request.phase.name, changed);
  checkouts.leaveClean(request.seat, subject.commit);
  return reply.outcome === 'passed' ? parseReply(reply.value.text, schema) : reply;
}
