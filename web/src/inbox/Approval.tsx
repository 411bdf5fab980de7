import { Check, Pencil, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { formatPlan } from '../../../src/base/text/plan.ts';
import { hive, type RunDetail, type Wait } from '../api.ts';
import { useComments, withComments } from '../diff/comments.ts';
import { count } from '../format.ts';
import { DialogButton } from '../parts/Dialog.tsx';
import { type Field, Form } from '../parts/Form.tsx';
import { candidatesOf, diffAddress, useCandidateOnScreen } from '../run/candidates.ts';
import { Findings } from '../run/Findings.tsx';
import { PlanText } from '../run/Plan.tsx';
import { Seen } from '../run/Seen.tsx';

interface ApprovalProps {
  run: RunDetail;
  wait: Wait;
}

const WARNINGS = [
  'It cannot be sent back again: a rejection now ends this work as failed.',
  'It can be sent back only once more, so say all that must change.',
];

export function LastRejection({ wait: { revisionsLeft = -1 } }: { wait: Wait }): ReactNode {
  const warning = WARNINGS[revisionsLeft];
  return warning && <p className="callout warn">{warning}</p>;
}

/** Names what is on screen, so that the server refuses the verdict if the run has moved on. */
function Verdict({ run: { id }, wait }: ApprovalProps): ReactNode {
  const seen = { id, gate: wait.gate, commit: wait.commit ?? undefined };
  const comments = useComments(id);
  const unsent = comments.all.length;
  async function decide(field: Field): Promise<void> {
    const note = field('note');
    if (field('decision') === 'approve') {
      await hive.approveRun({ ...seen, note });
      return;
    }
    const reason = withComments(note, comments.all, wait.commit);
    if (!reason) throw new Error('Say what must change, so that the agents can act on it.');
    await hive.rejectRun({ ...seen, note: reason });
    comments.clear();
  }
  return (
    <>
      <LastRejection wait={wait} />
      {unsent > 0 && <p className="muted">Reject also sends your {count(unsent, 'comment')}. Approve does not.</p>}
      <Form className="reply" draft={`verdict ${id} ${wait.lane}`} onSubmit={decide}>
        <textarea
          name="note"
          aria-label="Note for the agents"
          placeholder="A note for the agents. To reject, say what must change"
        />
        <button type="submit">
          <Undo2 /> Reject
        </button>
        <button type="submit" className="primary" name="decision" value="approve">
          <Check /> Approve
        </button>
      </Form>
    </>
  );
}

/** The editor keeps the wait that it was opened for, since its text is that plan's. */
function PlanEditor({ run: { id }, wait, text }: ApprovalProps & { text: string }): ReactNode {
  const [{ gate, plan }] = useState({ gate: wait.gate, plan: text });
  return (
    <Form draft={`plan ${id} ${gate}`} onSubmit={(field) => hive.approveRun({ id, gate, plan: field('plan') })}>
      <textarea name="plan" rows={14} required aria-label="Plan" defaultValue={plan} />
      <button type="submit" className="primary end">
        <Check /> Approve this plan
      </button>
    </Form>
  );
}

export function PlanApproval({ run, wait }: ApprovalProps): ReactNode {
  const { plan } = run;
  return (
    <>
      {plan && (
        <div className="brief stack">
          <PlanText plan={plan} />
          <DialogButton
            label={
              <>
                <Pencil /> Edit the plan
              </>
            }
            title="Edit the plan"
            className="end"
          >
            {() => <PlanEditor run={run} wait={wait} text={formatPlan(plan)} />}
          </DialogButton>
        </div>
      )}
      <Verdict run={run} wait={wait} />
    </>
  );
}

export function ChangeApproval({ run, wait }: ApprovalProps): ReactNode {
  const { id } = run;
  const { commit, testChanges } = wait;
  const onScreen = useCandidateOnScreen(run);
  const name = candidatesOf(run).find((one) => one.commit === commit)?.name;
  const link = commit && <Link href={diffAddress(id, { commit })}>See the change</Link>;
  if (onScreen && onScreen.commit !== commit) {
    return (
      <p>
        The diff below is of <strong>{onScreen.name}</strong>, but what waits is <strong>{name}</strong>. {link}
      </p>
    );
  }
  return (
    <>
      <p className="row">
        <strong>{name ?? 'The work'}</strong> <code className="muted">{commit?.slice(0, 8)}</code> waits for your
        approval. {!onScreen && link}
      </p>
      {commit === run.commit && <Seen run={run} />}
      {testChanges.length > 0 && (
        <p>Approving accepts these changes to the tests. This is what Hive saw without them:</p>
      )}
      <Findings findings={testChanges} about={{ id, commit }} />
      <Verdict run={run} wait={wait} />
    </>
  );
}
