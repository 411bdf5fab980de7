import { Ban, GitMerge, MessageSquare, Pause, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hive, type RunDetail } from '../api.ts';
import { Confirm, DialogButton } from '../parts/Dialog.tsx';
import { Form } from '../parts/Form.tsx';
import { CheckForm } from '../runs/CheckForm.tsx';
import { RunForm } from '../runs/RunForm.tsx';
import { Apply } from './Apply.tsx';
import { diffAddress, useCandidateOnScreen } from './candidates.ts';
import { Feedback, feedbackTitle } from './Feedback.tsx';
import { Preview } from './Preview.tsx';
import { hasEnded, isCheck } from './status.ts';

function canBeTold(run: RunDetail): boolean {
  if (hasEnded(run)) return !run.byLoop || run.task !== null;
  return run.status === 'running' && run.lanes.some(({ phases }) => phases.some(({ action }) => action === 'build'));
}

function Say({ run }: { run: RunDetail }): ReactNode {
  return (
    <DialogButton
      label={
        <>
          <MessageSquare /> {hasEnded(run) ? 'Follow up' : 'Tell'}
        </>
      }
      title={feedbackTitle(run)}
      isOffered={canBeTold(run)}
    >
      {(close) => <Feedback run={run} onSent={close} />}
    </DialogButton>
  );
}

function WhileUnended({ run }: { run: RunDetail }): ReactNode {
  const { id, status, task } = run;
  return (
    <>
      {status === 'running' && (
        <Form onSubmit={() => hive.pauseRun({ id })}>
          <button type="submit">
            <Pause /> Pause
          </button>
        </Form>
      )}
      <Confirm
        label={
          <>
            <Ban /> Cancel run
          </>
        }
        question="Cancel this run?"
        yes="Yes, cancel it"
        onConfirm={() => hive.cancelRun({ id })}
      >
        <p>
          A cancelled run cannot be resumed. What its finished steps made stays on its branch, and a follow-up can go on
          from there.{task && ` Task ${task} then waits for you.`}
        </p>
      </Confirm>
    </>
  );
}

function ApplyRun({ run }: { run: RunDetail }): ReactNode {
  const { id, status, applied, commit, replacedBy } = run;
  const onScreen = useCandidateOnScreen(run);
  if (!commit || (status !== 'verified' && status !== 'checked')) return null;
  if (onScreen && onScreen.commit !== commit) {
    return (
      <Link className="button" href={diffAddress(id, { commit })}>
        Show the {status} candidate
      </Link>
    );
  }
  if (!applied && replacedBy) return <Link href={`/runs/${replacedBy}`}>Your branch has its follow-up</Link>;
  if (!applied) return <Apply id={id} commit={commit} />;
  return (
    <span className="pill good">
      <GitMerge /> On your branch
    </span>
  );
}

function Again({ run }: { run: RunDetail }): ReactNode {
  const title = isCheck(run) ? 'Check again' : 'Run again';
  return (
    <DialogButton
      label={
        <>
          <RotateCcw /> {title}
        </>
      }
      title={title}
    >
      {() => (isCheck(run) ? <CheckForm like={run} /> : <RunForm like={run} />)}
    </DialogButton>
  );
}

export function Actions({ run }: { run: RunDetail }): ReactNode {
  return (
    <>
      {hasEnded(run) && !run.byLoop && <Again run={run} />}
      {run.commit && <Preview id={run.id} />}
      <Say run={run} />
      {hasEnded(run) ? <ApplyRun run={run} /> : <WhileUnended run={run} />}
    </>
  );
}
