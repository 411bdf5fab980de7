import { RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hive, type Task, useRun, useTask } from '../api.ts';
import { Needs } from '../inbox/Needs.tsx';
import { Confirm } from '../parts/Dialog.tsx';
import { type Field, Form } from '../parts/Form.tsx';
import { List } from '../parts/List.tsx';
import { Loaded } from '../parts/Loaded.tsx';

const NEEDS: Record<NonNullable<Task['needs']>['kind'], string> = {
  answer: 'Needs an answer',
  approval: 'Needs an approval',
  key: 'Needs a key',
  gave_up: 'Hive gave up',
  attention: 'Needs a look',
};

export function NeedPill({ task: { needs } }: { task: Task }): ReactNode {
  return needs && <span className="pill warn">{NEEDS[needs.kind]}</span>;
}

function Consequences({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useTask(id)}>
      {({ run, releases }) => (
        <>
          <p>It will not be worked{run && ', and its run is cancelled'}. You can reopen it later.</p>
          {releases.length > 0 && (
            <div className="callout warn stack">
              <p>These wait only for it, so the loop will work them without it:</p>
              <List items={releases.map((task) => `${task.id} ${task.title}`)} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

export function CloseTask({ id }: { id: string }): ReactNode {
  return (
    <Confirm label="Close task" question={`Close ${id}?`} yes="Yes, close it" onConfirm={() => hive.closeTask({ id })}>
      <Consequences id={id} />
    </Confirm>
  );
}

function TryAgain({ task: { id, needs } }: { task: Task }): ReactNode {
  function settle(field: Field): Promise<Task> {
    const text = field('text');
    return text ? hive.answerTask({ id, text }) : hive.reopenTask({ id, state: 'blocked' });
  }
  const prompt = 'A hint for the next attempt, if you like';
  return (
    <>
      <p className="text scrolls">{needs?.text}</p>
      {needs?.kind === 'key' && (
        <p>Sign the agent in, or start the loop again with its key. Do not paste a key here.</p>
      )}
      <Form className="reply" draft={`hint ${id}`} onSubmit={settle}>
        <textarea name="text" aria-label={prompt} placeholder={prompt} />
        <button type="submit" className="primary">
          <RotateCcw /> Try again
        </button>
      </Form>
    </>
  );
}

/** The very forms that the inbox shows for that run, so that the two cannot disagree. */
function NeedsOfRun({ task, id }: { task: Task; id: string }): ReactNode {
  return (
    <Loaded query={useRun(id)}>
      {(run) =>
        run.status === 'waiting' ? (
          <>
            <Needs run={run} />
            <Link href={`/runs/${id}`}>Run {id}</Link>
          </>
        ) : (
          <TryAgain task={task} />
        )
      }
    </Loaded>
  );
}

/** Says what a blocked task needs, and takes it in one step. */
export function Blocked({ task }: { task: Task }): ReactNode {
  return task.run ? <NeedsOfRun task={task} id={task.run} /> : <TryAgain task={task} />;
}
