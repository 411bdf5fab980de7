import type { Config } from '../config/schema.ts';
import type { Work } from '../core/facts.ts';
import { sequence } from '../core/workflow.ts';
import { Step } from '../phases/step.ts';
import type { Project } from '../project.ts';
import { type Controls, openContext } from './context.ts';
import type { RunSpec } from './spec.ts';

interface Errand extends Controls {
  name: string;
  config: Config;
  work: Work;
}

/** Lends a step's tools to work that belongs to no run, such as checking a merge. */
export async function onErrand<Result>(
  project: Project,
  errand: Errand,
  work: (step: Step) => Promise<Result>,
): Promise<Result> {
  const { name, config, signal = new AbortController().signal } = errand;
  const spec: RunSpec = {
    id: name,
    title: name,
    task: name,
    intent: 'coding',
    workflow: sequence(name, []),
    given: { work: errand.work, rejections: [] },
    prove: false,
    config,
  };
  const step = new Step(
    openContext(project, spec, errand),
    new Date().toISOString().replaceAll(':', ''),
    'tester',
    signal,
  );
  return work(step).finally(() => step.close());
}
