import { Ban, GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Action, hive, type RunDetail, useAction, useLive } from '../api.ts';
import { formatSpend } from '../format.ts';
import { Answer, needOf } from '../inbox/Answer.tsx';
import { Loaded, Trouble } from '../parts/Loaded.tsx';
import { Card, Page } from '../parts/Page.tsx';
import { Status, When } from '../parts/Status.tsx';
import { Diff } from './Diff.tsx';
import { Logs } from './Logs.tsx';
import { Plan } from './Plan.tsx';
import { Receipt } from './Receipt.tsx';
import { Timeline } from './Timeline.tsx';
import { Workflow } from './Workflow.tsx';

const TABS = [
  { path: 'timeline', name: 'Timeline', View: Timeline },
  { path: 'plan', name: 'Plan', View: Plan },
  { path: 'diff', name: 'Diff', View: Diff },
  { path: 'receipt', name: 'Receipt', View: Receipt },
  { path: 'logs', name: 'Logs', View: Logs },
] as const;

async function apply(id: string): Promise<void> {
  const result = await hive.applyRun({ id });
  if (!result.applied) throw new Error(`Not applied, and nothing changed. ${result.message}`);
}

function Actions({ run: { id, status, applied }, action }: { run: RunDetail; action: Action }): ReactNode {
  const { isPending, mutate } = action;
  if (['running', 'waiting', 'interrupted'].includes(status)) {
    return (
      <button type="button" disabled={isPending} onClick={() => mutate(() => hive.cancelRun({ id }))}>
        <Ban /> Cancel run
      </button>
    );
  }
  if (status !== 'verified' && status !== 'checked') return null;
  if (applied) {
    return (
      <span className="pill good">
        <GitMerge /> On your branch
      </span>
    );
  }
  return (
    <button type="button" className="primary" disabled={isPending} onClick={() => mutate(() => apply(id))}>
      <GitMerge /> {isPending ? 'Applying…' : 'Apply'}
    </button>
  );
}

function Outcome({ run }: { run: RunDetail }): ReactNode {
  const { status, failure, fixTask, answer, notChecked } = run;
  if (status === 'waiting' || status === 'interrupted') {
    return (
      <Card title={needOf(run)} tone="need">
        <Answer run={run} />
      </Card>
    );
  }
  if (failure) {
    return (
      <Card title={`The ${failure.phase} phase failed: ${failure.kind}`} tone="tinted bad">
        <p className="text scrolls">{failure.message}</p>
        {fixTask && <Link href={`/board/${fixTask}`}>Filed as fix task {fixTask}</Link>}
      </Card>
    );
  }
  return (
    <>
      {status === 'unverified' && <p className="callout warn">{notChecked[0]}</p>}
      {answer && (
        <Card title="Answer">
          <p className="text">{answer}</p>
        </Card>
      )}
    </>
  );
}

function About({ run: { id, status, workflow, task, spend, startedAt } }: { run: RunDetail }): ReactNode {
  return (
    <>
      <Status state={status} />
      <code>{id}</code>
      <span>{workflow}</span>
      {task && <Link href={`/board/${task}`}>Task {task}</Link>}
      <When time={startedAt} />
      <span>{formatSpend(spend)}</span>
    </>
  );
}

export function RunPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  const query = useLive(['run', id], () => hive.getRun({ id }));
  const action = useAction();
  const shown = TABS.find(({ path }) => path === tab) ?? TABS[0];
  return (
    <Loaded query={query}>
      {(run) => (
        <Page title={run.title} about={<About run={run} />} actions={<Actions run={run} action={action} />}>
          <Trouble error={action.error} />
          <Workflow run={run} />
          <Outcome run={run} />
          <nav className="tabs" aria-label="Run">
            {TABS.map(({ path, name }) => (
              <Link key={path} href={`/runs/${id}/${path}`} aria-current={path === shown.path ? 'page' : undefined}>
                {name}
              </Link>
            ))}
          </nav>
          <shown.View run={run} />
        </Page>
      )}
    </Loaded>
  );
}
