import { Hexagon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Run } from '../api.ts';
import { formatCost, numbered } from '../format.ts';
import { Empty } from '../parts/Page.tsx';
import { Status, toneOf, When } from '../parts/Status.tsx';

const STEPS_DRAWN = 10;

export function NoRuns(): ReactNode {
  return (
    <Empty Icon={Hexagon} title="No run yet">
      Choose New run, or type <code>hive "your task"</code> in any terminal and watch it here.
    </Empty>
  );
}

function RunRow({ run: { id, title, status, workflow, steps, failure, spend, startedAt } }: { run: Run }): ReactNode {
  return (
    <Link href={`/runs/${id}`} className="run-row">
      <Status state={status} />
      <span className="what">
        <strong>{title}</strong>
        <span className="muted">
          <code>{id}</code> · {status === 'failed' && failure ? `${failure.phase}: ${failure.kind}` : workflow}
        </span>
      </span>
      <span className="beads" aria-hidden="true">
        {numbered(steps.slice(-STEPS_DRAWN)).map(([key, { phase, outcome }]) => (
          <i key={key} className={toneOf(outcome)} title={`${phase}: ${outcome}`} />
        ))}
      </span>
      <span className="muted cost">{spend.cost !== null && formatCost(spend)}</span>
      <When time={startedAt} />
    </Link>
  );
}

export function RunList({ runs }: { runs: Run[] }): ReactNode {
  return (
    <div className="card rows">
      {runs.map((run) => (
        <RunRow key={run.id} run={run} />
      ))}
    </div>
  );
}
