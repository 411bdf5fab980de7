import { Play, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { hive, useLive } from '../api.ts';
import { Dialog } from '../parts/Dialog.tsx';
import { type Field, Form, Options } from '../parts/Form.tsx';
import { Trouble } from '../parts/Loaded.tsx';

function Pick({ name, label, of = [] }: { name: string; label: string; of?: string[] }): ReactNode {
  return (
    <label>
      {label}
      <select name={name}>
        <option value="">Automatic</option>
        <Options of={of} />
      </select>
    </label>
  );
}

function RunForm(): ReactNode {
  const [, navigate] = useLocation();
  const { data: team, error } = useLive(['team'], () => hive.team());
  async function start(field: Field): Promise<void> {
    const [planner, executor, reviewer] = ['planner', 'executor', 'reviewer'].map((role) => field(role)?.split('\n'));
    const request = { task: field('task') ?? '', workflow: field('workflow'), prove: Boolean(field('prove')) };
    const { id } = await hive.startRun({ ...request, planner, executor, reviewer });
    navigate(`/runs/${id}`);
  }
  return (
    <Form onSubmit={start}>
      <label>
        What should the team do?
        <textarea name="task" rows={5} required placeholder="Make sum() handle negative numbers" />
      </label>
      <Trouble error={error} />
      <div className="fields">
        <Pick name="workflow" label="Workflow" of={team?.workflows} />
        <Pick name="planner" label="Planner" of={team?.agents} />
        <Pick name="executor" label="Executor" of={team?.agents} />
        <Pick name="reviewer" label="Reviewer" of={team?.agents} />
      </div>
      <label className="row">
        <input type="checkbox" name="prove" /> Demand a test that fails before and passes after
      </label>
      <div className="row spread">
        <span className="muted">It starts from HEAD, on a branch of its own.</span>
        <button type="submit" className="primary">
          <Play /> Start run
        </button>
      </div>
    </Form>
  );
}

export function NewRun(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="primary" onClick={() => setOpen(true)}>
        <Plus /> New run
      </button>
      {isOpen && (
        <Dialog title="New run" onClose={() => setOpen(false)}>
          <RunForm />
        </Dialog>
      )}
    </>
  );
}
