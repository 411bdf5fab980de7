import { workIn } from '../../core/engine.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { EngineContext } from './run-context.ts';

/** The newest work that a step recorded, for a run that the interpreter did not bring to its end. */
export function latestWork({ project, spec }: EngineContext): Work {
  const built = project.history
    .find(spec.id, 'step.finished')
    .filter(({ outcome }) => outcome.outcome === 'passed' || outcome.kind === 'blocked')
    .flatMap(({ outcome }) => workIn(outcome) ?? []);
  return built.at(-1) ?? spec.given.work;
}
