import { type ReactNode, useState } from 'react';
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

/** Only these are sent, so that what someone else changed meanwhile stays. */
function changesTo(task: Task, { title, body, priority, after }: Values): Partial<Values> {
  return {
    title: title === task.title ? undefined : title,
    body: body === task.body.trim() ? undefined : body,
    priority: priority === task.priority ? undefined : priority,
    after: after.toSorted().join() === task.after.toSorted().join() ? undefined : after,
  };
}

/** Edits the task, or without one adds a task. */
export function TaskForm({ task: live, onSaved }: { task?: Task; onSaved(saved: Task): void }): ReactNode {
  const [task] = useState(live);
  const others = useLive(['unfinished'], () => unfinishedTasks());
  async function save(field: Field, data: FormData): Promise<void> {
    const values: Values = {
      title: field('title') ?? '',
      body: field('body') ?? '',
      priority: priorities.parse(field('priority')),
      after: others.data ? data.getAll('after').map(String) : (task?.after ?? []),
    };
    onSaved(await (task ? hive.editTask({ id: task.id, ...changesTo(task, values) }) : hive.createTask(values)));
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
