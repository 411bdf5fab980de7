import type { Work } from '../../core/facts.ts';
import { sequence } from '../../core/workflow.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import type { Config } from '../../services/config/schema.ts';
import { Step } from '../../steps/step.ts';
import { type Controls, openContext } from '../engines/run-context.ts';
import type { Project } from '../project.ts';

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
