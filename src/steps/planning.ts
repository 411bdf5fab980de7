// The loop's phases that only think: pm, scout, architect and reflector.
import * as z from 'zod';
import { inDependencyOrder } from '../core/dependencies.ts';
import type { StepOutcome, StepRequest } from '../core/engine.ts';
import { consult } from './consult.ts';
import { composePrompt, type PromptParts, section } from './prompt.ts';
import { nonEmpty, optionalList } from './reply.ts';
import type { Step } from './step.ts';

const MAX_TASKS = 100;
const TEAM =
  'in a team of coding agents that works unattended. You may read the repository in the current folder, and must not change it.';

const PM = `You are the product manager ${TEAM}

Choose the one next milestone towards the goal: the smallest piece that is worth having. Look at the code and at the \
account below, so that you repeat nothing that is done or that already waits for a person. If the goal is reached, or \
nothing can be done without a person, the milestone is null. Do not invent work beyond the goal.`;

const SCOUT = `You are the scout ${TEAM}

Report the gap between the code and the milestone: what exists and can be reused, what is missing, which files are \
concerned, how the project is tested, and what could go wrong. State only what you have read.`;

const ARCHITECT = `You are the architect ${TEAM}

Break the milestone into a few small tasks. Each is built by an agent that sees only that task, the goal and the \
scout's report. Each lands alone, so it must leave the checks passing and bring the tests for its own code. Put the \
files concerned and the acceptance criteria in its body. Tasks run side by side unless "after" orders them: use it \
where one needs another's code or edits the same lines.`;

const REFLECTOR = `You are the reflector ${TEAM}

From the account below, write down at most three lessons that would have saved a revision or a failure and will hold \
for later tasks in this repository. Each is one concrete sentence. General advice and lessons already known are worse \
than none.`;

const described = z.object({ title: nonEmpty.max(500), body: z.string().max(100_000) });
const taskId = z.union([nonEmpty, z.number().transform(String)]);
const tasks = z
  .array(described.extend({ id: taskId, after: optionalList(taskId) }))
  .min(1)
  .max(MAX_TASKS)
  .transform((planned, context) => {
    const ordered = inDependencyOrder(planned);
    if (typeof ordered !== 'string') return ordered;
    context.addIssue(ordered);
    return z.NEVER;
  });

function promptFor(
  step: Step,
  request: StepRequest,
  role: string,
  material: PromptParts['material'],
  form: string,
): string {
  const { task, originalTask } = step.context.spec;
  const reply = `End your reply with one JSON object, and put nothing after it:\n${form}`;
  return composePrompt(step, request, { role, material: [section('goal', originalTask ?? task), ...material], reply });
}

function accountOf(step: Step): PromptParts['material'] {
  return [section('account', step.context.spec.briefing?.account)];
}

function milestoneOf({ facts: { milestone } }: StepRequest): PromptParts['material'] {
  return [section('milestone', milestone && `${milestone.title}\n\n${milestone.body}`)];
}

export function pm(step: Step, request: StepRequest): Promise<StepOutcome<'pm'>> {
  const form = '{"milestone": {"title": "...", "body": "what is true once it is reached"}} or {"milestone": null}';
  const prompt = promptFor(step, request, PM, accountOf(step), form);
  return consult(step, request, prompt, z.object({ milestone: described.nullable() }));
}

export function scout(step: Step, request: StepRequest): Promise<StepOutcome<'scout'>> {
  const prompt = promptFor(step, request, SCOUT, milestoneOf(request), '{"report": "..."}');
  return consult(step, request, prompt, z.object({ report: nonEmpty }));
}

export function architect(step: Step, request: StepRequest): Promise<StepOutcome<'architect'>> {
  const material = [...milestoneOf(request), section('report_of_the_scout', request.facts.report)];
  const form = '{"tasks": [{"id": "a", "title": "an imperative, at most 72 characters", "body": "...", "after": []}]}';
  return consult(step, request, promptFor(step, request, ARCHITECT, material, form), z.object({ tasks }));
}

export function reflect(step: Step, request: StepRequest): Promise<StepOutcome<'reflect'>> {
  const prompt = promptFor(step, request, REFLECTOR, accountOf(step), '{"lessons": ["..."]}');
  return consult(step, request, prompt, z.object({ lessons: z.array(z.string()) }));
}
