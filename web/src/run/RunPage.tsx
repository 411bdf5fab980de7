import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type RunDetail, useRun } from '../api.ts';
import { formatSpend } from '../format.ts';
import { Loaded } from '../parts/Loaded.tsx';
import { Page } from '../parts/Page.tsx';
import { Status, When } from '../parts/Status.tsx';
import { Actions } from './Actions.tsx';
import { Diff } from './Diff.tsx';
import { Logs } from './Logs.tsx';
import { Outcome, Thread } from './Outcome.tsx';
import { Plan } from './Plan.tsx';
import { Receipt } from './Receipt.tsx';
import { isCheck } from './status.ts';
import { Timeline } from './Timeline.tsx';
import { Workflow } from './Workflow.tsx';

const TABS = [
  { path: 'timeline', name: 'Timeline', View: Timeline },
  { path: 'plan', name: 'Plan', View: Plan },
  { path: 'diff', name: 'Diff', View: Diff },
  { path: 'receipt', name: 'Receipt', View: Receipt },
  { path: 'logs', name: 'Logs', View: Logs },
] as const;

function About({ run: { id, status, workflow, task, spend, startedAt } }: { run: RunDetail }): ReactNode {
  return (
    <>
      <Status state={status} />
      <code>{id}</code>
      <span>{workflow}</span>
      {task && <Link href={`/board/${task}`}>Task {task}</Link>}
      <When time={startedAt} />
      {spend.calls > 0 && <span>{formatSpend(spend)}</span>}
    </>
  );
}

export function RunPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  const query = useRun(id);
  const shown = TABS.find(({ path }) => path === tab) ?? TABS[0];
  return (
    <Loaded query={query}>
      {(run) => (
        <Page title={run.title} about={<About run={run} />} actions={<Actions run={run} />}>
          <Thread run={run} />
          <Workflow run={run} />
          <Outcome run={run} />
          <nav className="tabs" aria-label="Run">
            {TABS.filter(({ path }) => path !== 'plan' || !isCheck(run)).map(({ path, name }) => (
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
