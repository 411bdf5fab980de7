// The entry of the workflow bundle. A change here or in the interpreter must still replay the recorded histories.
import { continueAsNew, defineSignal, setHandler } from '@temporalio/workflow';
import type { Ending } from '../../../../core/ending.ts';
import type { Answer } from '../../../../core/engine.ts';
import { interpret } from '../../../../core/interpreter.ts';
import { ANSWER_SIGNAL, ATTACH_SIGNAL, type Owner, type RunInput, WITHDRAW_SIGNAL } from '../protocol.ts';
import { TemporalEngine } from './engine.ts';
import { OwnerProxy } from './owner.ts';

export async function hiveRun(input: RunInput): Promise<Ending> {
  const { workflow, given, rules, past } = input;
  const owner = new OwnerProxy(input.owner);
  const engine = new TemporalEngine(past, owner);
  setHandler(defineSignal<[Owner]>(ATTACH_SIGNAL), (attached) => {
    if (attached.id !== owner.attached?.id) owner.attached = attached;
  });
  setHandler(defineSignal<[Record<string, Answer>]>(ANSWER_SIGNAL), (answers) => {
    past.answers = { ...answers, ...past.answers };
  });
  setHandler(defineSignal<[string]>(WITHDRAW_SIGNAL), (activityId) => engine.withdraw(activityId));

  const ending = await interpret(engine, workflow, given, rules);
  if (ending.status !== 'waiting') return ending;
  // Only this owner is told, since the next may bring the answer that the run waits for.
  const told = await owner.current();
  void owner.tell(told, 'pause', ending);
  await owner.replacementOf(told);
  // However often a run waits, each history holds only the steps since the last time.
  return continueAsNew<typeof hiveRun>({ ...input, owner: owner.attached });
}
