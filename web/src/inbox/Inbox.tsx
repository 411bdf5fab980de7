import { CheckCheck, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type AnswerOf, hive, type Run, type Task, useLive, useOverview } from '../api.ts';
import { type Field, Form } from '../parts/Form.tsx';
import { Loaded } from '../parts/Loaded.tsx';
import { Empty, Page } from '../parts/Page.tsx';
import { When } from '../parts/Status.tsx';
import { NewRun } from '../runs/NewRun.tsx';
import { NoRuns, RunList } from '../runs/RunList.tsx';
import { Answer, needOf } from './Answer.tsx';

function WaitingRun({ run }: { run: Run }): ReactNode {
  return (
    <article className="card padded need" aria-label={run.title}>
      <header className="row">
        <span className="pill warn">{needOf(run)}</span>
        <h3>
          <Link href={`/runs/${run.id}`}>{run.title}</Link>
        </h3>
        <span className="row muted end">
          {run.commit && <Link href={`/runs/${run.id}/diff`}>See the change</Link>}
          <When time={run.startedAt} />
        </span>
      </header>
      <Answer run={run} />
    </article>
  );
}

function BlockedTask({ task: { id, title, body } }: { task: Task }): ReactNode {
  const { data } = useLive(['task', id], () => hive.getTask({ id }));
  async function settle(field: Field): Promise<Task> {
    const text = field('text');
    if (text) await hive.commentTask({ id, text });
    return field('decision') === 'close' ? hive.closeTask({ id }) : hive.reopenTask({ id });
  }
  return (
    <article className="card padded need" aria-label={title}>
      <header className="row">
        <span className="pill bad">Blocked</span>
        <h3>
          <Link href={`/board/${id}`}>{title}</Link>
        </h3>
        <code className="muted end">{id}</code>
      </header>
      <p className="text clamped">{(data?.comments.at(-1)?.body ?? body).replace(/\n+/g, '\n')}</p>
      <Form className="reply" onSubmit={settle}>
        <input name="text" aria-label="Comment" placeholder="A hint for the next attempt, if you like" />
        <button type="submit">
          <RotateCcw /> Reopen
        </button>
        <button type="submit" name="decision" value="close">
          Close
        </button>
      </Form>
    </article>
  );
}

function Needs({ waiting, blocked }: AnswerOf<'overview'>): ReactNode {
  if (waiting.length + blocked.length === 0) {
    return (
      <Empty Icon={CheckCheck} title="Nothing needs you">
        Approvals, questions from agents and blocked tasks show up here.
      </Empty>
    );
  }
  return (
    <div className="stack">
      {waiting.map((run) => (
        <WaitingRun key={run.id} run={run} />
      ))}
      {blocked.map((task) => (
        <BlockedTask key={task.id} task={task} />
      ))}
    </div>
  );
}

function Recent({ runs }: { runs: Run[] }): ReactNode {
  const ended = runs.filter(({ status }) => !['running', 'waiting', 'interrupted'].includes(status));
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
    <Page title="Inbox" about="What waits for a person comes first." actions={<NewRun />}>
      <Loaded query={overview}>{(data) => <Needs {...data} />}</Loaded>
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
