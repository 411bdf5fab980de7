import { Map as MapIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDetail } from '../api.ts';
import { List } from '../parts/List.tsx';
import { Card, Empty } from '../parts/Page.tsx';

export function Plan({ run: { request, plan, lanes } }: { run: RunDetail }): ReactNode {
  const plans = lanes.some(({ phases }) => phases.some(({ action }) => action === 'plan'));
  return (
    <>
      <Card title="Task">
        <p className="text scrolls">{request}</p>
      </Card>
      {plan ? (
        <Card title="Plan">
          <p className="text">{plan.summary}</p>
          <List as="ol" items={plan.steps} />
          {plan.acceptance.length > 0 && <h3>Done when</h3>}
          <List items={plan.acceptance} />
        </Card>
      ) : (
        <Empty Icon={MapIcon} title="No plan">
          {plans ? 'The planner has not given one.' : 'This workflow has no planner. Pick one when you start a run.'}
        </Empty>
      )}
    </>
  );
}
