import { type ReactNode, useRef, useState } from 'react';
import { priority as priorities } from '../../../src/core/schemas/task.ts';
import { hive, type Task, useLive, useTask } from '../api.ts';
import { Checkbox, type Field, Form, Options } from '../parts/Form.tsx';
import { Loaded } from '../parts/Loaded.tsx';

/** A shorter list needs no filter. */
const FEW_TASKS = 6;

async function unfinishedTasks(cursor?: string): Promise<Task[]> {
  const { items, next } = await hive.listTasks({ cursor, limit: 200 });
  return next ? [...items, ...(await unfinishedTasks(next))] : items;
}

function TitleOf({ id }: { id: string }): ReactNode {
  return useTask(id).data?.title;
}

/** A box that the filter leaves out is only hidden, so that its tick is still sent. */
function Dependencies({ task, unfinished }: { task?: Task; unfinished: Task[] }): ReactNode {
  const [filter, setFilter] = useState('');
  const titles = new Map(unfinished.map(({ id, title }) => [id, title]));
  const ids = [...new Set([...(task?.after ?? []), ...titles.keys()])].filter((id) => id !== task?.id);
  if (ids.length === 0 || task?.fix) return null;
  return (
    <fieldset className="dependencies">
      <legend>Waits for</legend>
      {ids.length > FEW_TASKS && (
        <input
          type="search"
          aria-label="Filter the tasks"
          placeholder="Filter"
          onChange={({ target }) => setFilter(target.value.trim().toLowerCase())}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      <div className="brief">
        {ids.map((id) => (
          <div key={id} hidden={!`${id} ${titles.get(id) ?? ''}`.toLowerCase().includes(filter)}>
            <Checkbox name="after" value={id} checked={task?.after.includes(id)}>
              <code className="muted">{id}</code> {titles.get(id) ?? <TitleOf id={id} />}
            </Checkbox>
          </div>
        ))}
      </div>
    </fieldset>
  );
}

type Values = Pick<Task, 'title' | 'body' | 'priority' | 'after'>;

/** Only the user's own changes to `opened` are sent, so that what someone else changed meanwhile stays. */
function changesTo(opened: Task, live: Task, { title, body, priority, after }: Values): Partial<Values> {
  const added = after.filter((id) => !opened.after.includes(id));
  const removed = opened.after.filter((id) => !after.includes(id));
  const kept = live.after.filter((id) => !removed.includes(id));
  return {
    title: title === opened.title ? undefined : title,
    body: body === opened.body.trim() ? undefined : body,
    priority: priority === opened.priority ? undefined : priority,
    after: added.length + removed.length > 0 ? [...new Set([...kept, ...added])] : undefined,
  };
}

/** Edits the task, or without one adds a task. */
export function TaskForm({ task: live, onSaved }: { task?: Task; onSaved(saved: Task): void }): ReactNode {
  const [task] = useState(live);
  const others = useLive(['unfinished'], () => unfinishedTasks());
  const known = useRef(live);

  async function edit(opened: Task, values: Values): Promise<Task> {
    const now = await hive.getTask({ id: opened.id });
    const changes = changesTo(opened, now, values);
    const clashes = (['title', 'body'] as const).filter(
      (name) => changes[name] !== undefined && now[name] !== known.current?.[name],
    );
    known.current = now;
    if (clashes.length === 0) return hive.editTask({ id: opened.id, ...changes });
    throw new Error(
      `Someone changed this meanwhile. Save again to replace their text:\n\n${clashes.map((name) => now[name]).join('\n\n')}`,
    );
  }

  async function save(field: Field, data: FormData): Promise<void> {
    const values: Values = {
      title: field('title') ?? '',
      body: field('body') ?? '',
      priority: priorities.parse(field('priority')),
      after: others.data ? data.getAll('after').map(String) : (task?.after ?? []),
    };
    onSaved(await (task ? edit(task, values) : hive.createTask(values)));
  }
  return (
    <Form onSubmit={save} draft={`task ${task?.id ?? ''}`} isComplete={others.data !== undefined}>
      <label>
        Title
        <input name="title" required defaultValue={task?.title} />
      </label>
      <label>
        Details
        <textarea name="body" rows={5} defaultValue={task?.body} />
      </label>
      <label>
        Priority
        <select name="priority" defaultValue={task?.priority ?? 'normal'}>
          <Options of={priorities.options} />
        </select>
      </label>
      <Loaded query={others}>{(unfinished) => <Dependencies task={task} unfinished={unfinished} />}</Loaded>
      <button type="submit" className="primary end">
        {task ? 'Save' : 'Add task'}
      </button>
    </Form>
  );
}
