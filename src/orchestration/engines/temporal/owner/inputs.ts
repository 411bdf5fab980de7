// What the owner gives the workflow and the workers. It enters the workflow's history, so secrets are hidden in it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Answer } from '../../../../core/engine.ts';
import { phasesOf } from '../../../../core/workflow.ts';
import type { EngineContext } from '../../run-context.ts';
import { PROTOCOL, type StepInput, workerConfigSchema, workerSpecSchema } from '../messages.ts';
import type { RunInput } from '../protocol.ts';

/** The user's answers, by gate. */
export function answersOf({ project, spec, secrets }: EngineContext): Record<string, Answer> {
  const answers = project.history.find(spec.id, 'answer');
  return Object.fromEntries(
    answers.map(({ key, decision, note, notes, plan }) => [key, secrets.hideIn({ decision, note, notes, plan })]),
  );
}

/** Holds all that the store has recorded, so that a new workflow goes on where a lost one was. */
export function workflowInputOf(context: EngineContext): RunInput {
  const { id, workflow, given, config } = context.spec;
  const { history } = context.project;
  const slept = history.find(id, 'sleep').filter(({ until }) => until <= Date.now());
  return {
    workflow,
    given: context.secrets.hideIn(given),
    rules: { revisions: config.limits.revisions, retries: config.limits.retries },
    past: {
      outcomes: Object.fromEntries(history.find(id, 'step.finished').map(({ key, outcome }) => [key, outcome])),
      answers: answersOf(context),
      slept: slept.map(({ key }) => key),
      winner: history.find(id, 'race.won')[0]?.lane,
    },
  };
}

export function stepInputOf(
  context: EngineContext,
  pushed: Pick<StepInput, 'needs' | 'pictures'>,
  notes: string[],
): StepInput {
  const { project, spec, secrets } = context;
  return {
    protocol: PROTOCOL,
    spec: { ...secrets.hideIn(workerSpecSchema.parse(spec)), id: spec.id, intent: spec.intent },
    config: workerConfigSchema.parse(spec.config),
    phases: phasesOf(spec.workflow).map(({ name, action }) => ({ name, action })),
    notes: secrets.hideIn(notes),
    ...pushed,
    copies: spec.config.copy.filter((path) => existsSync(join(project.root, path))),
  };
}
