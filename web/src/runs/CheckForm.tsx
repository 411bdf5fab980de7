import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { RunDetail } from '../api.ts';
import { hive } from '../api.ts';
import { Checkbox, type Field, Form } from '../parts/Form.tsx';

/** With `like`, it starts out with that check's subject and choices. */
export function CheckForm({ like }: { like?: RunDetail }): ReactNode {
  const { ref, base, task, reviewer, prove, strict } = like?.options ?? {};
  const [, navigate] = useLocation();
  async function start(field: Field): Promise<void> {
    const flags = {
      review: Boolean(field('review')),
      prove: Boolean(field('prove')),
      strict: Boolean(field('strict')) || undefined,
    };
    const { id } = await hive.checkChange({ ref: field('ref'), base: field('base'), task: field('task'), ...flags });
    navigate(`/runs/${id}`);
  }
  return (
    <Form onSubmit={start} draft={`check ${like?.id ?? ''}`}>
      <p className="muted">Hive runs the checks on a change that is already made. Your files stay as they are.</p>
      <div className="fields">
        <label>
          Commit or branch
          <input name="ref" defaultValue={ref} placeholder="Working tree" autoCapitalize="off" />
        </label>
        <label>
          Compared with
          <input name="base" defaultValue={base} placeholder="Default branch" autoCapitalize="off" />
        </label>
      </div>
      <label>
        What is it meant to do?
        <textarea
          name="task"
          defaultValue={task}
          rows={2}
          placeholder="For the reviewer and the receipt, if you like"
        />
      </label>
      <div>
        <Checkbox name="review" checked={reviewer !== undefined}>
          Have it reviewed
        </Checkbox>
        <Checkbox name="prove" checked={prove}>
          Demand a test that fails before and passes after
        </Checkbox>
        <Checkbox name="strict" checked={strict}>
          Demand tests for every changed line
        </Checkbox>
      </div>
      <button type="submit" className="primary end">
        <ShieldCheck /> Start check
      </button>
    </Form>
  );
}
