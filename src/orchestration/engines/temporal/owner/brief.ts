import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { phasesOf } from '../../../../core/workflow.ts';
import type { EngineContext } from '../../run-context.ts';
import type { Shelved } from '../depot.ts';
import { type Brief, PROTOCOL, travellingConfig } from '../messages.ts';

/** It enters the workflow's history, so a secret that a person pasted into the task is hidden. */
export function briefOf({ project, spec, secrets }: EngineContext, needs: Shelved[], notes: string[]): Brief {
  const { id, title, subject, task, originalTask, intent, prove, briefing } = spec;
  return {
    protocol: PROTOCOL,
    spec: { id, intent, prove, ...secrets.hideIn({ title, subject, task, originalTask, briefing }) },
    config: travellingConfig.parse(spec.config),
    phases: phasesOf(spec.workflow).map(({ name, action }) => ({ name, action })),
    notes: secrets.hideIn(notes),
    needs,
    copies: spec.config.copy.filter((path) => existsSync(join(project.root, path))),
  };
}
