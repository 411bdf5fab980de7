import type { Plan } from '../../core/schemas/facts.ts';
import { bullets } from './findings.ts';

const ITEM = /^(?:\d+[.)]|[-*+])\s+(\S.*)$/;
const ACCEPTANCE_HEADING = /^#*\s*done when:?\s*$/i;

/** The form in which a plan is shown to people and agents, and in which people edit it. */
export function formatPlan({ summary, steps, acceptance }: Plan): string {
  const numbered = steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
  const criteria = acceptance.length > 0 && `Done when:\n${bullets(acceptance)}`;
  return [summary, numbered, criteria].filter(Boolean).join('\n\n');
}

/** Reads any text as a plan, and loses none of it: a line that starts no item belongs to what stands above it. */
export function parsePlan(text: string): Plan {
  const summary = [''];
  const steps: string[] = [];
  const acceptance: string[] = [];
  let list = steps;
  for (const line of text.trim().split(/\r?\n/)) {
    const item = line.match(ITEM)?.[1];
    const open = [acceptance, steps].find(({ length }) => length > 0) ?? summary;
    if (list === steps && ACCEPTANCE_HEADING.test(line)) list = acceptance;
    else if (item || (list === acceptance && open !== acceptance && line.trim())) list.push(item ?? line);
    else open.push(`${open.pop()}\n${line}`);
  }
  const tidy = (items: string[]): string[] => items.map((item) => item.trim());
  const lead = tidy(summary).join('');
  if (steps.length === 0) return { summary: '', steps: [lead], acceptance: tidy(acceptance) };
  return { summary: lead, steps: tidy(steps), acceptance: tidy(acceptance) };
}
