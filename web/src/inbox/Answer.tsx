import { Check, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { hive, type Run } from '../api.ts';
import { type Field, Form } from '../parts/Form.tsx';

function isQuestion({ failure }: Run): boolean {
  return failure?.kind === 'blocked' && failure.phase !== 'approval';
}

/** What a waiting or interrupted run wants from a person. */
export function needOf(run: Run): string {
  if (run.waitsFor === 'approval') return 'Approval';
  if (isQuestion(run)) return 'Question';
  return run.status === 'interrupted' ? 'Interrupted' : 'Paused';
}

function Approval({ id }: { id: string }): ReactNode {
  async function decide(field: Field): Promise<Run> {
    const note = field('note');
    if (field('decision') === 'approve') {
      if (note) throw new Error('A note goes only with a rejection. Clear it to approve.');
      return hive.approveRun({ id });
    }
    if (!note) throw new Error('Say what must change, so that the agents can act on it.');
    return hive.rejectRun({ id, note });
  }
  // Enter in the field presses the first button, which must not approve.
  return (
    <Form className="reply" onSubmit={decide}>
      <input name="note" aria-label="What must change" placeholder="To reject, say what must change" />
      <button type="submit">
        <Undo2 /> Reject
      </button>
      <button type="submit" className="primary" name="decision" value="approve">
        <Check /> Approve
      </button>
    </Form>
  );
}

export function Answer({ run }: { run: Run }): ReactNode {
  const { id, failure, waitsFor } = run;
  const asks = isQuestion(run);
  const prompt = asks ? 'Your answer' : 'A note for the agents, if you like';
  return (
    <>
      <p className="text">{failure?.message ?? 'Its process died. Steps that had finished are kept.'}</p>
      {waitsFor === 'approval' ? (
        <Approval id={id} />
      ) : (
        <Form className="reply" onSubmit={(field) => hive.resumeRun({ id, note: field('note') })}>
          <input name="note" aria-label={prompt} placeholder={prompt} required={asks} />
          <button type="submit" className="primary">
            <Play /> {asks ? 'Answer' : 'Resume'}
          </button>
        </Form>
      )}
    </>
  );
}
