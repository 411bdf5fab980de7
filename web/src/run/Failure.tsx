import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { hive, type RunDetail } from '../api.ts';
import { count } from '../format.ts';
import { Form } from '../parts/Form.tsx';
import { Card } from '../parts/Page.tsx';
import { diffAddress, UNFINISHED } from './candidates.ts';
import { EXPLANATIONS } from './explanations.ts';
import { Findings } from './Findings.tsx';
import { logAddress } from './Logs.tsx';
import { isCheck } from './status.ts';

export function WhereTheWorkIs({ run }: { run: RunDetail }): ReactNode {
  const { id, commit, branch, hasCutOffEdits } = run;
  if (hasCutOffEdits) {
    return (
      <p>
        The executor's unfinished edits were kept, and a follow-up goes on from them.{' '}
        <Link href={`/runs/${id}/diff?commit=${UNFINISHED}`}>See them</Link>
      </p>
    );
  }
  if (!commit) return <p>No change was kept, and your files are as they were.</p>;
  return (
    <p>
      {branch ? (
        <>
          The work so far is on the branch <code>{branch}</code>, and not on yours.
        </>
      ) : (
        'Your change is as you left it.'
      )}{' '}
      <Link href={diffAddress(id, { commit })}>See the change</Link>
    </p>
  );
}

/** A check never waits, so an approval means checking the very same commit again. */
function ApproveTests({ run }: { run: RunDetail }): ReactNode {
  const [, navigate] = useLocation();
  const approve = run.failure?.needsApproval ?? [];
  async function check(): Promise<void> {
    navigate(`/runs/${(await hive.checkChange({ again: run.id, approve })).id}`);
  }
  return (
    <Form className="row" onSubmit={check}>
      <span>If the changes named below are right:</span>
      <button type="submit">Approve {count(approve.length, 'file')} and check again</button>
    </Form>
  );
}

export function Failure({ run, failure }: { run: RunDetail; failure: NonNullable<RunDetail['failure']> }): ReactNode {
  const { id, timeline, fixTask, commit, findings = [] } = run;
  const { phase, kind, message } = failure;
  const { happened, advice } = EXPLANATIONS[kind];
  const inPhase = timeline.filter((one) => one.phase === phase);
  const step = inPhase.findLast((one) => one.message === message) ?? inPhase.at(-1);
  const who = step?.agent ? `The ${phase}, ${step.agent},` : `The ${phase} phase`;
  const revisions = step?.revision ? `This was after ${count(step.revision, 'revision')}. ` : '';
  const isOwnFault = isCheck(run) && step?.state === 'rejected';
  return (
    <Card title={`${who} ${happened}`} tone="tinted bad">
      <p className="text scrolls">{message}</p>
      <p className="muted">
        {revisions}Hive files this as <code>{kind}</code>.
      </p>
      <h3>Where the work is</h3>
      <WhereTheWorkIs run={run} />
      <h3>What you can do</h3>
      <p>{isOwnFault ? 'Mend it and check again, or follow up to have an executor mend it.' : advice}</p>
      {isCheck(run) && failure.needsApproval && <ApproveTests run={run} />}
      <p className="row links">
        {step && <Link href={logAddress(id, step.key)}>Read the log</Link>}
        {fixTask && <Link href={`/board/${fixTask}`}>Filed as fix task {fixTask}</Link>}
      </p>
      {findings.length > 0 && <h3>What Hive saw</h3>}
      <Findings findings={findings} about={{ id, commit }} />
    </Card>
  );
}
