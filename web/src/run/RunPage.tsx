import type { ReactNode } from 'react';
import { useEffect, useRef } from 'react';
import { Link, useSearchParams } from 'wouter';
import { type RunDetail, useRun } from '../api.ts';
import { formatSpend } from '../format.ts';
import { Loaded } from '../parts/Loaded.tsx';
import { Page } from '../parts/Page.tsx';
import { Status, When } from '../parts/Status.tsx';
import { Actions } from './Actions.tsx';
import { Diff } from './Diff.tsx';
import { Logs } from './Logs.tsx';
import { Outcome, Thread } from './Outcome.tsx';
import { Pages } from './Pages.tsx';
import { Plan } from './Plan.tsx';
import { Receipt } from './Receipt.tsx';
import { isCheck } from './status.ts';
import { Timeline } from './Timeline.tsx';
import { Workflow } from './Workflow.tsx';

const TABS = [
  { path: 'timeline', name: 'Timeline', View: Timeline },
  { path: 'plan', name: 'Plan', View: Plan },
  { path: 'diff', name: 'Diff', View: Diff },
  { path: 'pages', name: 'Pages', View: Pages },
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

/** A link to a log or a diff changes the tab, which may lie below the fold. A link to a line scrolls by itself. */
function Tabs({ run, shown }: { run: RunDetail; shown: string }): ReactNode {
  const element = useRef<HTMLElement>(null);
  const [parameters] = useSearchParams();
  const target = !parameters.has('file') && (parameters.get('step') ?? parameters.get('commit'));
  useEffect(() => {
    const tabs = element.current;
    const isLow = tabs && tabs.getBoundingClientRect().top > innerHeight / 2;
    const frame = target && isLow ? requestAnimationFrame(() => tabs.scrollIntoView()) : 0;
    return () => cancelAnimationFrame(frame);
  }, [target]);
  return (
    <nav ref={element} className="tabs" aria-label="Run">
      {TABS.filter(({ path }) => (path === 'pages' ? run.proof?.pages : path !== 'plan' || !isCheck(run))).map(
        ({ path, name }) => (
          <Link key={path} href={`/runs/${run.id}/${path}`} aria-current={path === shown ? 'page' : undefined}>
            {name}
          </Link>
        ),
      )}
    </nav>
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
          <Tabs run={run} shown={shown.path} />
          <div className="view">
            <shown.View run={run} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}
