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
import { hasEnded, isCheck } from './status.ts';

function Say({ run, label }: { run: RunDetail; label: string }): ReactNode {
  return (
    <DialogButton
      label={
        <>
          <MessageSquare /> {label}
        </>
      }
      title={feedbackTitle(run)}
    >
      {(close) => <Feedback run={run} onSent={close} />}
    </DialogButton>
  );
}

function WhileUnended({ run }: { run: RunDetail }): ReactNode {
  const { id, status, lanes, task } = run;
  const builds = lanes.some(({ phases }) => phases.some(({ action }) => action === 'build'));
  return (
    <>
      {status === 'running' && builds && <Say run={run} label="Tell" />}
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
  const { id, status, applied, commit } = run;
  const onScreen = useCandidateOnScreen(run);
  if (!commit || (status !== 'verified' && status !== 'checked')) return null;
  if (onScreen && onScreen.commit !== commit) {
    return (
      <Link className="button" href={diffAddress(id, { commit })}>
        Show the {status} candidate
      </Link>
    );
  }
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
      {() => (isCheck(run) ? <CheckForm /> : <RunForm like={run} />)}
    </DialogButton>
  );
}

export function Actions({ run }: { run: RunDetail }): ReactNode {
  if (!hasEnded(run)) return <WhileUnended run={run} />;
  return (
    <>
      {!run.byLoop && <Again run={run} />}
      {(!run.byLoop || run.task) && <Say run={run} label="Follow up" />}
      <ApplyRun run={run} />
    </>
  );
}
