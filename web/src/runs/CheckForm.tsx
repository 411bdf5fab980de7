import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { hive } from '../api.ts';
import { Checkbox, type Field, Form } from '../parts/Form.tsx';

export function CheckForm(): ReactNode {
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
    <Form onSubmit={start} draft="check">
      <p className="muted">Hive runs the checks on a change that is already made. Your files stay as they are.</p>
      <div className="fields">
        <label>
          Commit or branch
          <input name="ref" placeholder="Working tree" autoCapitalize="off" />
        </label>
        <label>
          Compared with
          <input name="base" placeholder="Default branch" autoCapitalize="off" />
        </label>
      </div>
      <label>
        What is it meant to do?
        <textarea name="task" rows={2} placeholder="For the reviewer and the receipt, if you like" />
      </label>
      <div>
        <Checkbox name="review">Have it reviewed</Checkbox>
        <Checkbox name="prove">Demand a test that fails before and passes after</Checkbox>
        <Checkbox name="strict">Demand tests for every changed line</Checkbox>
      </div>
      <button type="submit" className="primary end">
        <ShieldCheck /> Start check
      </button>
    </Form>
  );
}
