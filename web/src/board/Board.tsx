import { Link2, Plus, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation, useSearch } from 'wouter';
import { hive, type Task, useOverview, usePages, useTask } from '../api.ts';
import { DialogButton } from '../parts/Dialog.tsx';
import { Paged } from '../parts/Loaded.tsx';
import { Page } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { SearchField } from '../parts/SearchField.tsx';
import { toneOf } from '../parts/Status.tsx';
import { NeedPill } from './Blocked.tsx';
import { Held, Unapplied } from './Branch.tsx';
import { TaskDialog } from './TaskDialog.tsx';
import { TaskForm } from './TaskForm.tsx';

const COLUMNS: [state: Task['state'], whenEmpty: string][] = [
  ['open', 'Add a task, and "hive loop" works it.'],
  ['active', 'Nothing is being worked.'],
  ['blocked', 'No task needs a person.'],
  ['done', 'Landed work shows up here.'],
  ['closed', 'No task was dropped.'],
];

/** The board's address, which keeps the search. */
function useBoardAddress(id?: string): string {
  const search = useSearch();
  return `/board${id ? `/${id}` : ''}${search && `?${new URLSearchParams(location.search)}`}`;
}

function TaskCard({ task, isNew }: { task: Task; isNew?: boolean }): ReactNode {
  const { id, title, priority, after, fix, occurrences } = task;
  return (
    <Link href={useBoardAddress(id)} className={isNew ? 'card task need' : 'card task'}>
      <strong>{title}</strong>
      {fix && <span className="clamped">{fix.work}</span>}
      <span className="row">
        <code className="muted">{id}</code>
        {isNew && <span className="pill good">just added</span>}
        <NeedPill task={task} />
        {fix && (
          <span className="pill bad">
            <Wrench /> {fix.origin ? `fixes ${fix.origin}` : 'fix'}
            {occurrences > 1 && ` ×${occurrences}`}
          </span>
        )}
        {priority !== 'normal' && <span className={`pill ${priority === 'high' ? 'warn' : 'calm'}`}>{priority}</span>}
        {after.length > 0 && (
          <span className="pill calm">
            <Link2 /> after {after.join(', ')}
          </span>
        )}
      </span>
    </Link>
  );
}

/** It stands first in its column, where its own place may be pages down or outside the search. */
function JustAdded({ id, state }: { id: string; state: Task['state'] }): ReactNode {
  const { data } = useTask(id);
  return data?.state === state && <TaskCard task={data} isNew />;
}

function Column({ state, whenEmpty, added }: { state: Task['state']; whenEmpty: string; added?: string }): ReactNode {
  const [search] = useParameter('search');
  const tasks = usePages(['tasks', state, search], (cursor) => hive.listTasks({ state, search, cursor, limit: 20 }));
  const total = useOverview().data?.tasks[state];
  return (
    <section className="column" aria-label={state}>
      <h2 className="row">
        <i className={`dot ${toneOf(state)}`} /> {state} {!search && <span className="muted">{total}</span>}
      </h2>
      {added && <JustAdded id={added} state={state} />}
      <Paged query={tasks} empty={<p className="muted hint">{search ? 'No task matches.' : whenEmpty}</p>}>
        {(items) => items.map((task) => task.id !== added && <TaskCard key={task.id} task={task} />)}
      </Paged>
    </section>
  );
}

function Loop(): ReactNode {
  const loop = useOverview().data?.loop;
  if (!loop) return null;
  return (
    <>
      <span>{loop.running ? 'The loop is running.' : 'The loop is not running. "hive loop" starts it.'}</span>
      {loop.goal && <span className="clamped">Goal: {loop.goal}</span>}
    </>
  );
}

export function Board({ selected }: { selected?: string }): ReactNode {
  const [, navigate] = useLocation();
  const board = useBoardAddress();
  const [search] = useParameter('search');
  const [last, setLast] = useState<{ id: string; search?: string }>();
  const added = last?.search === search ? last?.id : undefined;
  const form = (close: () => void): ReactNode => (
    <TaskForm
      onSaved={({ id }) => {
        setLast({ id, search });
        close();
      }}
    />
  );
  const actions = (
    <DialogButton
      label={
        <>
          <Plus /> New task
        </>
      }
      title="New task"
      className="primary"
    >
      {form}
    </DialogButton>
  );
  return (
    <Page title="Board" about={<Loop />} actions={actions}>
      <Held />
      <Unapplied />
      <div className="row">
        <SearchField label="Search tasks" placeholder="Search the tasks" />
      </div>
      <div className="board">
        {COLUMNS.map(([state, whenEmpty]) => (
          <Column key={state} state={state} whenEmpty={whenEmpty} added={added} />
        ))}
      </div>
      {selected && <TaskDialog key={selected} id={selected} onClose={() => navigate(board)} />}
    </Page>
  );
}
