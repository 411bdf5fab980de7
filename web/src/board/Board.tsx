import { Link2, Plus, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { hive, type Task, useOverview, usePages } from '../api.ts';
import { Paged } from '../parts/Loaded.tsx';
import { Page } from '../parts/Page.tsx';
import { toneOf } from '../parts/Status.tsx';
import { NewTask } from './NewTask.tsx';
import { TaskDialog } from './TaskDialog.tsx';

const COLUMNS: [state: Task['state'], whenEmpty: string][] = [
  ['open', 'Add a task, and "hive loop" works it.'],
  ['active', 'Nothing is being worked.'],
  ['blocked', 'No task needs a person.'],
  ['done', 'Landed work shows up here.'],
  ['closed', 'No task was dropped.'],
];

function TaskCard({ task: { id, title, priority, after, fix, occurrences } }: { task: Task }): ReactNode {
  return (
    <Link href={`/board/${id}`} className="card task">
      <strong>{title}</strong>
      <span className="row">
        <code className="muted">{id}</code>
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

function Column({ state, whenEmpty }: { state: Task['state']; whenEmpty: string }): ReactNode {
  const tasks = usePages(['tasks', state], (cursor) => hive.listTasks({ state, cursor, limit: 20 }));
  const total = useOverview().data?.tasks[state];
  return (
    <section className="column" aria-label={state}>
      <h2 className="row">
        <i className={`dot ${toneOf(state)}`} /> {state} <span className="muted">{total}</span>
      </h2>
      <Paged query={tasks} empty={<p className="muted hint">{whenEmpty}</p>}>
        {(items) => items.map((task) => <TaskCard key={task.id} task={task} />)}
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
  const [isAdding, setAdding] = useState(false);
  const add = (
    <button type="button" className="primary" onClick={() => setAdding(true)}>
      <Plus /> New task
    </button>
  );
  return (
    <Page title="Board" about={<Loop />} actions={add}>
      <div className="board">
        {COLUMNS.map(([state, whenEmpty]) => (
          <Column key={state} state={state} whenEmpty={whenEmpty} />
        ))}
      </div>
      {isAdding && <NewTask onClose={() => setAdding(false)} />}
      {selected && <TaskDialog key={selected} id={selected} onClose={() => navigate('/board')} />}
    </Page>
  );
}
