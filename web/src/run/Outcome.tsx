import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { firstLine } from '../../../src/base/text/clip.ts';
import type { RunDetail } from '../api.ts';
import { Needs, needOf } from '../inbox/Needs.tsx';
import { Markdown } from '../parts/Markdown.tsx';
import { Card } from '../parts/Page.tsx';
import { Status, toneOf } from '../parts/Status.tsx';
import { Failure, WhereTheWorkIs } from './Failure.tsx';
import { Findings } from './Findings.tsx';
import { Seen } from './Seen.tsx';

const HEADLINES: Partial<Record<RunDetail['status'], string>> = {
  verified: 'It passed the checks and the review',
  checked: 'It passes the checks, and the tests as they were before it',
  answered: 'The answer was reviewed, and no code changed',
  unchanged: 'Nothing needed doing: the checks pass, and the reviewer agrees',
  completed: 'Every phase passed',
  unverified: 'It is not proved',
  cancelled: 'It was cancelled, and nothing is left running',
};

function Ending({ run }: { run: RunDetail }): ReactNode {
  const { id, status, commit, branch, landed, findings = [] } = run;
  const isKeptOnly = status === 'cancelled' || (status === 'unverified' && commit);
  return (
    <Card title={HEADLINES[status] ?? status} tone={`tinted ${toneOf(status)}`}>
      {isKeptOnly && <WhereTheWorkIs run={run} />}
      {status === 'verified' && branch && (
        <p>
          Commit <code>{commit?.slice(0, 8)}</code> on <code>{branch}</code>
          {landed && ", landed on the loop's branch"}
        </p>
      )}
      {status === 'checked' && <p>No reviewer has read it.</p>}
      <Seen run={run} />
      <Findings findings={findings} about={{ id, commit }} />
    </Card>
  );
}

export function Outcome({ run }: { run: RunDetail }): ReactNode {
  const { status, failure, answer, notChecked } = run;
  if (status === 'running') return null;
  if (status === 'waiting' || status === 'interrupted') {
    return (
      <Card title={needOf(run)} tone="need">
        <Needs run={run} />
      </Card>
    );
  }
  return (
    <>
      {failure ? <Failure run={run} failure={failure} /> : <Ending run={run} />}
      {failure && notChecked.length > 0 && <p className="callout warn">{notChecked.join(' ')}</p>}
      {answer && (
        <Card title="Answer">
          <Markdown>{answer}</Markdown>
        </Card>
      )}
    </>
  );
}

export function Thread({ run: { id, thread } }: { run: RunDetail }): ReactNode {
  return (
    thread.length > 1 && (
      <Card title="Thread">
        {thread.map(({ run, status, request }) => (
          <p key={run} className="row">
            <Status state={status} />
            {run === id ? firstLine(request, 100) : <Link href={`/runs/${run}`}>{firstLine(request, 100)}</Link>}
          </p>
        ))}
      </Card>
    )
  );
}
