import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { priority as priorities } from '../../../src/core/schemas/task.ts';
import { type AnswerOf, hive, type Task, useAction, useLive } from '../api.ts';
import { numbered } from '../format.ts';
import { Dialog } from '../parts/Dialog.tsx';
import { Form, Options } from '../parts/Form.tsx';
import { Loaded, Trouble } from '../parts/Loaded.tsx';
import { Status, When } from '../parts/Status.tsx';
import { RunList } from '../runs/RunList.tsx';

function Related({ how, id }: { how: string; id: string }): ReactNode {
  const { data } = useLive(['task', id], () => hive.getTask({ id }));
  return (
    <p className="row">
      <span className="muted">{how}</span>
      <Link href={`/board/${id}`}>
        {id} {data?.title}
      </Link>
      {data && <Status state={data.state} />}
    </p>
  );
}

function Steering({ task: { id, state, priority } }: { task: Task }): ReactNode {
  const { mutate, error } = useAction();
  function prioritise(chosen: string): void {
    mutate(() => hive.prioritiseTask({ id, priority: priorities.parse(chosen) }));
  }
  return (
    <>
      <div className="row spread">
        <span className="row">
          <Status state={state} /> <code className="muted">{id}</code>
        </span>
        <span className="row">
          <select aria-label="Priority" value={priority} onChange={({ target }) => prioritise(target.value)}>
            <Options of={priorities.options} />
          </select>
          {state !== 'open' && state !== 'active' && (
            <button type="button" onClick={() => mutate(() => hive.reopenTask({ id }))}>
              Reopen
            </button>
          )}
          {state !== 'done' && state !== 'closed' && (
            <button type="button" onClick={() => mutate(() => hive.closeTask({ id }))}>
              Close task
            </button>
          )}
        </span>
      </div>
      <Trouble error={error} />
    </>
  );
}

function Details({ task }: { task: AnswerOf<'getTask'> }): ReactNode {
  const { id, body, after, fix, runs, comments } = task;
  return (
    <div className="stack">
      <Steering task={task} />
      {body && <p className="text scrolls brief">{body}</p>}
      {after.map((other) => (
        <Related key={other} how="Waits for" id={other} />
      ))}
      {fix?.origin && <Related how="Came from" id={fix.origin} />}
      {fix && <Link href={`/runs/${fix.run}`}>The run that failed first</Link>}
      {runs.length > 0 && <RunList runs={runs} />}
      {numbered(comments).map(([key, { author, at, body: text }]) => (
        <div key={key} className="comment">
          <span className="row muted">
            <strong>{author === 'hive' ? 'Hive' : 'A person'}</strong> <When time={at} />
          </span>
          <p className="text scrolls">{text}</p>
        </div>
      ))}
      <Form className="reply" onSubmit={(field) => hive.commentTask({ id, text: field('text') ?? '' })}>
        <input name="text" required aria-label="Comment" placeholder="The task's agents get your comment" />
        <button type="submit">Comment</button>
      </Form>
    </div>
  );
}

export function TaskDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const query = useLive(['task', id], () => hive.getTask({ id }));
  return (
    <Dialog title={query.data?.title ?? id} onClose={onClose}>
      <Loaded query={query}>{(task) => <Details task={task} />}</Loaded>
    </Dialog>
  );
}
