import type { ReactNode } from 'react';
import { priority } from '../../../src/core/schemas/task.ts';
import { hive } from '../api.ts';
import { Dialog } from '../parts/Dialog.tsx';
import { type Field, Form, Options } from '../parts/Form.tsx';

export function NewTask({ onClose }: { onClose(): void }): ReactNode {
  async function add(field: Field): Promise<void> {
    await hive.createTask({
      title: field('title') ?? '',
      body: field('body'),
      priority: priority.parse(field('priority')),
      after: field('after')?.match(/[^\s,]+/g) ?? undefined,
    });
    onClose();
  }
  return (
    <Dialog title="New task" onClose={onClose}>
      <Form onSubmit={add}>
        <label>
          Title
          <input name="title" required />
        </label>
        <label>
          Details
          <textarea name="body" rows={4} />
        </label>
        <div className="fields">
          <label>
            Priority
            <select name="priority" defaultValue="normal">
              <Options of={priority.options} />
            </select>
          </label>
          <label>
            Waits for
            <input name="after" placeholder="t1, t2" />
          </label>
        </div>
        <button type="submit" className="primary end">
          Add task
        </button>
      </Form>
    </Dialog>
  );
}
