import { Map as MapIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDetail } from '../api.ts';
import { List } from '../parts/List.tsx';
import { Markdown } from '../parts/Markdown.tsx';
import { Card, Empty } from '../parts/Page.tsx';

export function PlanText({
  plan: { summary, steps, acceptance },
}: {
  plan: NonNullable<RunDetail['plan']>;
}): ReactNode {
  const rendered = (items: string[]): ReactNode[] => items.map((item) => <Markdown key={item}>{item}</Markdown>);
  return (
    <>
      {summary && <Markdown>{summary}</Markdown>}
      <List as="ol" items={rendered(steps)} />
      {acceptance.length > 0 && <h3>Done when</h3>}
      <List items={rendered(acceptance)} />
    </>
  );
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
