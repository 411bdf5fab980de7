// The entry of the workflow bundle. A change here or in the interpreter must still replay the recorded histories.
import { continueAsNew, defineSignal, setHandler } from '@temporalio/workflow';
import type { Ending } from '../../../../core/ending.ts';
import type { Answer } from '../../../../core/engine.ts';
import { interpret } from '../../../../core/interpreter.ts';
import { ANSWER_SIGNAL, ATTACH_SIGNAL, type Attachment, type RunInput, UNCLAIMED_SIGNAL } from '../protocol.ts';
import { Deliveries } from './delivery.ts';
import { TemporalEngine } from './engine.ts';
import { OwnerLine } from './owner.ts';

export async function hiveRun(input: RunInput): Promise<Ending> {
  const { workflow, given, rules, past } = input;
  const owner = new OwnerLine(input.owner);
  const deliveries = new Deliveries();
  setHandler(defineSignal<[Attachment]>(ATTACH_SIGNAL), (attachment) => {
    if (attachment.id !== owner.attachment?.id) owner.attachment = attachment;
  });
  setHandler(defineSignal<[Record<string, Answer>]>(ANSWER_SIGNAL), (answers) => {
    past.answers = { ...answers, ...past.answers };
  });
  setHandler(defineSignal<[string]>(UNCLAIMED_SIGNAL), (activityId) => deliveries.withdraw(activityId));

  const ending = await interpret(new TemporalEngine(past, owner, deliveries), workflow, given, rules);
  if (ending.status !== 'waiting') return ending;
  // Told once: by the time of the next owner, the gate may have its answer.
  const told = await owner.current();
  void owner.tell(told, 'pause', ending);
  await owner.replacementOf(told);
  // However often a run waits, each history holds only the steps since the last time.
  return continueAsNew<typeof hiveRun>({ ...input, owner: owner.attachment });
}
