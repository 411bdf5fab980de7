import { CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type AnswerOf, hive, type Run, type Task, useLive, useOverview, useRun } from '../api.ts';
import { Blocked, CloseTask, NeedPill } from '../board/Blocked.tsx';
import { Held, Unapplied } from '../board/Branch.tsx';
import { Loaded } from '../parts/Loaded.tsx';
import { Empty, Page } from '../parts/Page.tsx';
import { When } from '../parts/Status.tsx';
import { hasEnded } from '../run/status.ts';
import { NoRuns, RunList } from '../runs/RunList.tsx';
import { StartButtons } from '../runs/StartButtons.tsx';
import { Needs, needOf } from './Needs.tsx';
import { Queue } from './Queue.tsx';

function WaitingRun({ run: { id, title, task, startedAt } }: { run: Run }): ReactNode {
  const query = useRun(id);
  return (
    <article className="card padded need" aria-label={title}>
      <header className="row">
        {query.data && <span className="pill warn">{needOf(query.data)}</span>}
        <h3>
          <Link href={`/runs/${id}`}>{title}</Link>
        </h3>
        {task && <Link href={`/board/${task}`}>Task {task}</Link>}
        <span className="end">
          <When time={startedAt} />
        </span>
      </header>
      <Loaded query={query}>{(run) => !hasEnded(run) && run.status !== 'running' && <Needs run={run} />}</Loaded>
    </article>
  );
}

function BlockedTask({ task }: { task: Task }): ReactNode {
  const { id, title, fix } = task;
  return (
    <article className="card padded need" aria-label={title}>
      <header className="row">
        <NeedPill task={task} />
        <h3>
          <Link href={`/board/${id}`}>{title}</Link>
        </h3>
        {fix && <span>{fix.work}</span>}
        <code className="muted">{id}</code>
        <div className="end">
          <CloseTask id={id} />
        </div>
      </header>
      <Blocked task={task} />
    </article>
  );
}

function Waiting({ waiting, blocked }: AnswerOf<'overview'>): ReactNode {
  if (waiting.length + blocked.length === 0) {
    return (
      <Empty Icon={CheckCheck} title="Nothing needs you">
        Approvals, questions from agents and blocked tasks show up here.
      </Empty>
    );
  }
  // A run that has worked since it last waited asks something new, and so gets a new card.
  const runs = waiting.map((run): [string, ReactNode] => [
    `${run.id} ${run.steps.length}`,
    <WaitingRun key={run.id} run={run} />,
  ]);
  const tasks = blocked.map((task): [string, ReactNode] => [task.id, <BlockedTask key={task.id} task={task} />]);
  return <Queue cards={new Map([...runs, ...tasks])} />;
}

function Recent({ runs }: { runs: Run[] }): ReactNode {
  const ended = runs.filter(hasEnded);
  if (runs.length === 0) return <NoRuns />;
  return (
    ended.length > 0 && (
      <>
        <h2>Recently ended</h2>
        <RunList runs={ended} />
      </>
    )
  );
}

export function Inbox(): ReactNode {
  const overview = useOverview();
  const recent = useLive(['recent'], () => hive.listRuns({ limit: 10 }));
  const running = overview.data?.running ?? [];
  return (
    <Page title="Inbox" about="What waits for a person comes first." actions={<StartButtons />}>
      <Loaded query={overview}>{(data) => <Waiting {...data} />}</Loaded>
      <Held />
      <Unapplied />
      {running.length > 0 && (
        <>
          <h2>Running now</h2>
          <RunList runs={running} />
        </>
      )}
      <Loaded query={recent}>{({ items }) => <Recent runs={items} />}</Loaded>
    </Page>
  );
}
