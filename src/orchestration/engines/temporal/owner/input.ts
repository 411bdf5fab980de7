import type { Answer } from '../../../../core/engine.ts';
import type { EngineContext } from '../../run-context.ts';
import type { RunInput } from '../protocol.ts';

/** By gate. */
export function answersOf({ project, spec, secrets }: EngineContext): Record<string, Answer> {
  const answers = project.history.find(spec.id, 'answer');
  return Object.fromEntries(
    answers.map(({ key, decision, note, notes, plan }) => [key, secrets.hideIn({ decision, note, notes, plan })]),
  );
}

/** With all that the store has recorded, so that a new workflow goes on where a lost one was. */
export function inputOf(context: EngineContext): RunInput {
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
