import * as z from 'zod';
import { clip, firstLine } from '../base/text/clip.ts';
import { plain } from '../base/text/plain.ts';
import type { Plan, Work } from '../core/schemas/facts.ts';
import type { Step } from './step.ts';

const MAX_SUBJECT_CHARACTERS = 200;

/** The object with which an executor may end its reply. */
export const givenMessage = z.object({
  subject: z
    .string()
    .transform((text) => firstLine(plain(text), MAX_SUBJECT_CHARACTERS))
    .refine(Boolean),
  body: z
    .string()
    .transform((text) => clip(text.trim(), 4000))
    .catch(''),
});

/** An executor may name risks with or without a commit message, and a single one without a list. */
export const givenRisks = z.object({
  risks: z
    .union([z.string().transform((risk) => [risk]), z.array(z.json())])
    .transform((risks) => risks.map((risk) => (typeof risk === 'string' ? risk.trim() : JSON.stringify(risk))))
    .transform((risks) => risks.filter(Boolean).map((risk) => clip(risk, 2000))),
});

function wrap(text: string): string {
  return text.replace(/^(?![ \t]).{73,}$/gm, (line) => line.replace(/(.{1,72})(?: +|$)/g, '$1\n').trimEnd());
}

/** The executor's own subject and body, else the task and the plan. The prose of its reply is never used. */
export function commitMessage(step: Step, work: Work, plan: Plan | undefined): string {
  const { spec, secrets } = step.context;
  const subject = work.subject ?? (spec.subject ?? spec.title).replace(/\.$/, '');
  const longerTask = !spec.subject && spec.task.trim() !== spec.title && clip(spec.task.trim(), 1000);
  const paragraphs = work.subject ? [work.body] : [longerTask, plan?.summary];
  const body = paragraphs.flatMap((text) => (text ? wrap(plain(text)) : []));
  return secrets.hide(`${[subject, ...body, `Hive-Run: ${spec.id}`].join('\n\n')}\n`);
}
