import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type AnswerOf, hive, type Task, useTask } from '../api.ts';
import { numbered } from '../format.ts';
import { Confirm, Dialog, DialogButton } from '../parts/Dialog.tsx';
import { Form } from '../parts/Form.tsx';
import { Loaded } from '../parts/Loaded.tsx';
import { Markdown } from '../parts/Markdown.tsx';
import { Status, When } from '../parts/Status.tsx';
import { RunList } from '../runs/RunList.tsx';
import { Blocked, CloseTask, NeedPill } from './Blocked.tsx';
import { TaskForm } from './TaskForm.tsx';

function Related({ how, id }: { how: string; id: string }): ReactNode {
  const { data } = useTask(id);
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

function Steering({ task }: { task: Task }): ReactNode {
  const { id, state, priority } = task;
  const isFinished = state === 'done' || state === 'closed';
  return (
    <div className="row spread">
      <span className="row">
        <Status state={state} /> <code className="muted">{id}</code> <span className="muted">{priority} priority</span>
      </span>
      <div className="row">
        <DialogButton
          label={
            <>
              <Pencil /> Edit
            </>
          }
          title={`Edit ${id}`}
          isOffered={!isFinished}
        >
          {(close) => <TaskForm task={task} onSaved={close} />}
        </DialogButton>
        {isFinished ? (
          <Confirm
            label="Reopen"
            question={`Reopen ${id}?`}
            yes="Yes, reopen it"
            no="Leave it"
            onConfirm={() => hive.reopenTask({ id, state })}
          >
            <p>{state === 'done' && 'Its work is done already. '}The loop will work it again.</p>
          </Confirm>
        ) : (
          <CloseTask id={id} />
        )}
      </div>
    </div>
  );
}

function Details({ task }: { task: AnswerOf<'getTask'> }): ReactNode {
  const { id, body, after, fix, runs, comments } = task;
  return (
    <div className="stack">
      <Steering task={task} />
      {task.needs && (
        <section className="card padded need" aria-label="What it needs">
          <NeedPill task={task} />
          <Blocked task={task} />
        </section>
      )}
      {body && (
        <div className="scrolls brief">{fix ? <p className="text">{body}</p> : <Markdown>{body}</Markdown>}</div>
      )}
      {after.map((other) => (
        <Related key={other} how="Waits for" id={other} />
      ))}
      {fix?.origin && <Related how="Came from" id={fix.origin} />}
      {fix && <Link href={`/runs/${fix.run}`}>The run that failed first: {fix.work}</Link>}
      {runs.length > 0 && <RunList runs={runs} />}
      {numbered(comments).map(([key, { author, at, body: text }]) => (
        <div key={key} className="comment">
          <span className="row muted">
            <strong>{author === 'hive' ? 'Hive' : 'A person'}</strong> <When time={at} />
          </span>
          {author === 'hive' ? <p className="text scrolls">{text}</p> : <Markdown>{text}</Markdown>}
        </div>
      ))}
      <Form
        draft={`comment ${id}`}
        className="reply"
        onSubmit={(field) => hive.commentTask({ id, text: field('text') ?? '' })}
      >
        <textarea
          name="text"
          required
          aria-label="Comment"
          placeholder={task.needs ? 'A comment, which does not unblock it' : "The task's agents get your comment"}
        />
        <button type="submit">Comment</button>
      </Form>
    </div>
  );
}

export function TaskDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const query = useTask(id);
  return (
    <Dialog title={query.data?.title ?? id} onClose={onClose} isForReading>
      <Loaded query={query}>{(task) => <Details task={task} />}</Loaded>
    </Dialog>
  );
}
