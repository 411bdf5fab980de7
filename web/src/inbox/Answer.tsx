import { Check, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { hive, type Run } from '../api.ts';
import { count } from '../format.ts';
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

/** What someone who is asked to approve should know first. */
function Seen({ run: { proof, notChecked } }: { run: Run }): ReactNode {
  const { redToGreen = [], testChanges = [] } = proof ?? {};
  return (
    <p className="row">
      {proof && <span className="pill good">Tested by Hive</span>}
      {redToGreen.length > 0 && <span className="pill good">{count(redToGreen.length, 'test')} red to green</span>}
      {testChanges.length > 0 && <span className="pill warn">{count(testChanges.length, 'test file')} changed</span>}
      {notChecked.length > 0 && <span className="muted">{notChecked.join(' ')}</span>}
    </p>
  );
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
      <p className="text">
        {failure?.message ?? 'Its process died, or could not go on. Steps that had finished are kept.'}
      </p>
      {waitsFor === 'approval' ? (
        <>
          <Seen run={run} />
          <Approval id={id} />
        </>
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
