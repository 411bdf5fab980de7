import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { briefOf } from '../../../src/base/text/brief.ts';
import { firstLine } from '../../../src/base/text/clip.ts';
import { CLOSE_THE_GAPS, hasGaps } from '../../../src/core/attention.ts';
import { differingPages } from '../../../src/core/pages.ts';
import type { RunDetail } from '../api.ts';
import { hive } from '../api.ts';
import { Needs, needOf } from '../inbox/Needs.tsx';
import { Form } from '../parts/Form.tsx';
import { Markdown } from '../parts/Markdown.tsx';
import { Card } from '../parts/Page.tsx';
import { Status, toneOf } from '../parts/Status.tsx';
import { Brief } from './Brief.tsx';
import { Failure, WhereTheWorkIs } from './Failure.tsx';

function CloseGaps({ id }: { id: string }): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Form
      className="row"
      onSubmit={async () => navigate(`/runs/${(await hive.continueRun({ id, text: CLOSE_THE_GAPS })).id}`)}
    >
      <button type="submit">Close the gaps</button>
      <span className="muted">A follow-up adds the tests.</span>
    </Form>
  );
}

function Ending({ run }: { run: RunDetail }): ReactNode {
  const { id, status, commit, landed } = run;
  const brief = briefOf(run);
  return (
    <Card title={brief.headline} tone={`tinted ${toneOf(status)}`}>
      {(status === 'cancelled' || (status === 'unverified' && commit)) && <WhereTheWorkIs run={run} />}
      {landed && <p>It has landed on the loop's branch.</p>}
      {status === 'checked' && <p>No reviewer has read it.</p>}
      <Brief brief={brief} about={{ id, commit }} />
      {differingPages(run.proof?.pages).length > 0 && (
        <Link href={`/runs/${id}/pages`}>See the pages before and after</Link>
      )}
      {hasGaps(brief) && <CloseGaps id={id} />}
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

export function Thread({ run: { id, thread, followUps } }: { run: RunDetail }): ReactNode {
  const all = [...thread, ...followUps];
  return (
    all.length > 1 && (
      <Card title="Thread">
        {followUps.length > 0 && <p className="callout warn">This run was followed up, so newer work exists.</p>}
        {all.map(({ run, status, request }) => (
          <p key={run} className="row">
            <Status state={status} />
            {run === id ? firstLine(request, 100) : <Link href={`/runs/${run}`}>{firstLine(request, 100)}</Link>}
          </p>
        ))}
      </Card>
    )
  );
}
