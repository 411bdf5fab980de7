import * as z from 'zod';
import { formatPlan } from '../base/text/plan.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { mapPassed } from '../core/outcome.ts';
import { consult } from './consult.ts';
import { composePrompt, describeRejection, section } from './prompt.ts';
import { nonEmpty, optionalList } from './reply.ts';
import type { Step } from './step.ts';

const ROLE = `You are the planner in a team of coding agents. Another agent will carry out your plan, and a third will \
judge the result against it. You may read the repository in the current folder, and must not change it.

Read the code that the task concerns before you plan. Give the fewest concrete steps that do the whole task and \
nothing beyond it, naming files and functions. If the task is a question, plan how to find and support the answer. \
Acceptance criteria are things that a reviewer can observe.`;

const REPLY = `End your reply with one JSON object, and put nothing after it:
{"summary": "the approach in a sentence or two", "steps": ["at least one"], "acceptance": ["..."]}`;

const schema = z.object({ summary: z.string(), steps: z.array(nonEmpty).min(1), acceptance: optionalList(z.string()) });

export async function plan(step: Step, request: StepRequest): Promise<StepOutcome<'plan'>> {
  const { task, originalTask } = step.context.spec;
  const { work, rejections, plan: lastPlan } = request.facts;
  const rejection = work.offer === 'draft' && rejections.at(-1);
  const material = [
    section('task', originalTask ?? task),
    section('last_plan', rejection && lastPlan && formatPlan(lastPlan)),
    section('why_the_last_plan_was_sent_back', rejection && describeRejection(rejection)),
    rejection && 'Give the whole plan again. Keep what nobody objected to.',
  ];
  const prompt = composePrompt(step, request, { role: ROLE, material, reply: REPLY });
  return mapPassed(await consult(step, request, prompt, schema), (made) => ({ plan: made }));
}
