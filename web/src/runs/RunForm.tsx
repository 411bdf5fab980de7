import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { hive, type RunDetail, useLive } from '../api.ts';
import { useAttachments } from '../parts/Attachments.tsx';
import { Checkbox, type Field, Form, Options } from '../parts/Form.tsx';
import { Trouble } from '../parts/Loaded.tsx';

interface PickProps {
  name: string;
  label: string;
  of?: string[];
  chosen?: string;
}

function Pick({ name, label, of = [], chosen = '' }: PickProps): ReactNode {
  return (
    <label>
      {label}
      <select name={name} defaultValue={chosen}>
        <option value="">Automatic</option>
        <Options of={[...new Set([...of, chosen])].filter(Boolean)} />
      </select>
    </label>
  );
}

/** With `like`, it starts out with that run's task and choices. */
export function RunForm({ like }: { like?: RunDetail }): ReactNode {
  const [, navigate] = useLocation();
  const { data: team, error } = useLive(['team'], () => hive.team());
  const draft = `run ${like?.id ?? ''}`;
  const { picker, onPaste, sendWith } = useAttachments(draft);
  async function start(field: Field): Promise<void> {
    const [planner, executor, reviewer] = ['planner', 'executor', 'reviewer'].map((role) => field(role)?.split(', '));
    const [prove, plan, dirty] = ['prove', 'plan', 'dirty'].map((flag) => Boolean(field(flag)));
    // Left unticked, hive.yaml decides.
    const strict = Boolean(field('strict')) || undefined;
    const request = { task: field('task') ?? '', workflow: field('workflow'), strict, planner, executor, reviewer };
    const { id } = await sendWith((attachments) => hive.startRun({ ...request, prove, plan, dirty, attachments }));
    navigate(`/runs/${id}`);
  }
  const { planner, executor, reviewer, prove, strict, plan } = like?.options ?? {};
  const workflow = like?.workflow;
  return (
    <Form onSubmit={start} draft={draft} isComplete={team !== undefined}>
      <label>
        What should the team do?
        <textarea
          name="task"
          rows={5}
          required
          defaultValue={like?.request}
          placeholder="Make sum() handle negative numbers"
          onPaste={onPaste}
        />
      </label>
      {picker}
      <Trouble error={error} />
      <div className="fields">
        <Pick name="workflow" label="Workflow" of={team?.workflows} chosen={workflow} />
        <Pick name="planner" label="Planner" of={team?.agents} chosen={planner?.join(', ')} />
        <Pick name="executor" label="Executor" of={team?.agents} chosen={executor?.join(', ')} />
        <Pick name="reviewer" label="Reviewer" of={team?.agents} chosen={reviewer?.join(', ')} />
      </div>
      <div>
        <Checkbox name="plan" checked={plan}>
          Let me approve a plan first
        </Checkbox>
        <Checkbox name="prove" checked={prove}>
          Demand a test that fails before and passes after
        </Checkbox>
        <Checkbox name="strict" checked={strict}>
          Demand tests for every changed line
        </Checkbox>
        <Checkbox name="dirty">Start from my uncommitted changes</Checkbox>
      </div>
      <div className="row spread">
        <span className="muted">It works on a branch of its own.</span>
        <button type="submit" className="primary">
          <Play /> Start run
        </button>
      </div>
    </Form>
  );
}
