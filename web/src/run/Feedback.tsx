import { Send, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { hive, type RunDetail, type Wait } from '../api.ts';
import { type Comments, useComments, withComments } from '../diff/comments.ts';
import { LastRejection } from '../inbox/Approval.tsx';
import { useAttachments } from '../parts/Attachments.tsx';
import { Checkbox, type Field, Form } from '../parts/Form.tsx';
import { hasEnded } from './status.ts';

function approvalOf({ waits }: RunDetail, commit?: string): Wait | undefined {
  const approvals = waits.filter(({ needs }) => needs === 'change');
  return approvals.find((wait) => wait.commit === commit) ?? approvals[0];
}

export function feedbackTitle(run: RunDetail): string {
  if (hasEnded(run)) return 'Follow up';
  return approvalOf(run) ? 'Send it back' : 'Tell the executor';
}

function whatFollows(run: RunDetail): string {
  if (hasEnded(run)) return 'A new run goes on from this work. Its agents get the first task and every follow-up.';
  if (approvalOf(run)) return 'This rejects the candidate, and the executor revises it.';
  const when = run.status === 'running' ? '' : ' The run goes on once you resume it.';
  return `The executor reads this before the run can succeed.${when}`;
}

function CommentList({ comments }: { comments: Comments }): ReactNode {
  return comments.all.map((comment) => {
    const place = `${comment.path}:${comment.line}`;
    return (
      <div key={`${comment.commit} ${place} ${comment.isRemoved && comment.code}`} className="comment">
        <span className="row spread">
          <code>{place}</code>
          <button
            type="button"
            className="icon"
            aria-label={`Drop the comment on ${place}`}
            onClick={() => comments.put(comment)}
          >
            <X />
          </button>
        </span>
        <p className="text">{comment.text}</p>
      </div>
    );
  });
}

/** Sends a message and the comments on lines, in the way that the run's state allows. */
export function Feedback({ run, onSent }: { run: RunDetail; onSent(): void }): ReactNode {
  const { id } = run;
  const [, navigate] = useLocation();
  const comments = useComments(id);
  const hasComments = comments.all.length > 0;
  const draft = `feedback ${id}`;
  const { picker, onPaste, sendWith } = useAttachments(draft);
  const approval = approvalOf(run, comments.all[0]?.commit);
  const isFollowUp = hasEnded(run);
  const [openedFor] = useState(whatFollows(run));

  async function followUp(text: string): Promise<void> {
    // Words such as "why" in a comment must not turn the follow-up into a question.
    const intent = hasComments ? 'coding' : undefined;
    const next = await sendWith((attachments) => hive.continueRun({ id, text, intent, attachments }));
    navigate(`/runs/${next.id}`);
  }
  async function send(field: Field): Promise<void> {
    const text = withComments(field('text'), comments.all, approval?.commit ?? run.commit);
    if (isFollowUp) await followUp(text);
    else if (approval) await hive.rejectRun({ id, note: text, gate: approval.gate });
    else await hive.tellRun({ id, text, now: Boolean(field('now')) });
    comments.clear();
    onSent();
  }
  return (
    <Form onSubmit={send} draft={draft}>
      <label>
        {hasComments ? 'Anything beyond your comments' : 'Your message'}
        <textarea name="text" rows={4} required={!hasComments} onPaste={isFollowUp ? onPaste : undefined} />
      </label>
      <CommentList comments={comments} />
      {isFollowUp && picker}
      {run.status === 'running' && <Checkbox name="now">Break into the step now, and keep its files</Checkbox>}
      {approval && <LastRejection wait={approval} />}
      {openedFor === whatFollows(run) ? (
        <p className="muted">{openedFor}</p>
      ) : (
        <p className="callout warn">The run has moved on since you opened this. {whatFollows(run)}</p>
      )}
      <button type="submit" className="primary end">
        <Send /> Send
      </button>
    </Form>
  );
}
