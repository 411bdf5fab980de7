import { Check, Pencil, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { briefOf } from '../../../src/base/text/brief.ts';
import { formatPlan } from '../../../src/base/text/plan.ts';
import { hive, type RunDetail, type Wait } from '../api.ts';
import { useComments, withComments } from '../diff/comments.ts';
import { count } from '../format.ts';
import { readDraft } from '../parts/draft.ts';
import { type Field, Form } from '../parts/Form.tsx';
import { Brief } from '../run/Brief.tsx';
import { candidatesOf, diffAddress, useCandidateOnScreen } from '../run/candidates.ts';
import { Findings } from '../run/Findings.tsx';
import { PlanText } from '../run/Plan.tsx';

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

function draftOf({ run, wait }: ApprovalProps): string {
  return `verdict ${run.id} ${wait.gate}`;
}

/** Names what is on screen, so that the server refuses the verdict if the run has moved on. `plan` can be edited. */
function Verdict({ run, wait, plan }: ApprovalProps & { plan?: string }): ReactNode {
  const seen = { id: run.id, gate: wait.gate, commit: wait.commit ?? undefined };
  const comments = useComments(run.id);
  const unsent = comments.all.length;

  async function decide(field: Field): Promise<void> {
    const note = field('note');
    const edited = field('plan') === plan?.trim() ? undefined : field('plan');
    if (field('decision') === 'approve') {
      await hive.approveRun({ ...seen, note, plan: edited });
      return;
    }
    const message = [note, edited && `The plan as I would have it:\n\n${edited}`].filter(Boolean).join('\n\n');
    const reason = withComments(message, comments.all, wait.commit);
    if (!reason) throw new Error('Say what must change, so that the agents can act on it.');
    await hive.rejectRun({ ...seen, note: reason });
    comments.clear();
  }

  return (
    <>
      <LastRejection wait={wait} />
      {unsent > 0 && <p className="muted">Reject also sends your {count(unsent, 'comment')}. Approve does not.</p>}
      <Form draft={draftOf({ run, wait })} onSubmit={decide}>
        {plan !== undefined && <textarea name="plan" rows={14} required aria-label="Plan" defaultValue={plan} />}
        <div className="reply">
          <textarea
            name="note"
            aria-label="Note for the agents"
            placeholder="A note for the agents. To reject, say what must change"
          />
          <button type="submit">
            <Undo2 /> Reject
          </button>
          <button type="submit" className="primary" name="decision" value="approve">
            <Check /> {plan === undefined ? 'Approve' : 'Approve this plan'}
          </button>
        </div>
      </Form>
    </>
  );
}

export function PlanApproval({ run, wait }: ApprovalProps): ReactNode {
  const { plan } = run;
  const [isEditing, setEditing] = useState('plan' in readDraft(draftOf({ run, wait })));
  return (
    <>
      {plan && !isEditing && (
        <div className="brief stack">
          <PlanText plan={plan} />
          <button type="button" className="end" onClick={() => setEditing(true)}>
            <Pencil /> Edit the plan
          </button>
        </div>
      )}
      <Verdict run={run} wait={wait} plan={plan && isEditing ? formatPlan(plan) : undefined} />
    </>
  );
}

export function ChangeApproval({ run, wait }: ApprovalProps): ReactNode {
  const { id } = run;
  const { commit, testChanges } = wait;
  const onScreen = useCandidateOnScreen(run);
  const name = candidatesOf(run).find((one) => one.commit === commit)?.name;
  const brief = briefOf(run);
  // These stand below with their whole evidence.
  const attention = brief.attention.filter(
    ({ kind, file }) => kind !== 'test_change' || !testChanges.some((one) => one.file === file),
  );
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
      {commit === run.commit && <Brief brief={{ ...brief, attention }} about={{ id, commit }} />}
      {testChanges.length > 0 && (
        <p>Approving accepts these changes to the tests. This is what Hive saw without them:</p>
      )}
      <Findings findings={testChanges} about={{ id, commit }} />
      <Verdict run={run} wait={wait} />
    </>
  );
}
