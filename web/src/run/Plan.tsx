import { Map as MapIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatPlan } from '../../../src/base/text/plan.ts';
import type { RunDetail } from '../api.ts';
import { Markdown } from '../parts/Markdown.tsx';
import { Card, Empty } from '../parts/Page.tsx';

export function PlanText({ plan }: { plan: NonNullable<RunDetail['plan']> }): ReactNode {
  return <Markdown>{formatPlan(plan)}</Markdown>;
}

export function Plan({ run: { request, plan, lanes } }: { run: RunDetail }): ReactNode {
  const plans = lanes.some(({ phases }) => phases.some(({ action }) => action === 'plan'));
  return (
    <>
      <Card title="Task">
        <p className="text scrolls">{request}</p>
      </Card>
      {plan ? (
        <Card title="Plan">
          <PlanText plan={plan} />
        </Card>
      ) : (
        <Empty Icon={MapIcon} title="No plan">
          {plans ? 'The planner has not given one.' : 'This workflow has no planner. Pick one when you start a run.'}
        </Empty>
      )}
    </>
  );
}
