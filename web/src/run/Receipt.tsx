import { useQuery } from '@tanstack/react-query';
import { ReceiptText } from 'lucide-react';
import type { ReactNode } from 'react';
import { summariseBehaviour } from '../../../src/base/text/behaviour-summary.ts';
import { describeCheck } from '../../../src/core/evidence.ts';
import { type AnswerOf, hive, type RunDetail } from '../api.ts';
import { List } from '../parts/List.tsx';
import { Loaded } from '../parts/Loaded.tsx';
import { Card, Empty } from '../parts/Page.tsx';

interface Props {
  receipt: NonNullable<AnswerOf<'getReceipt'>['receipt']>;
}

/** The record behind the brief. What needs attention stands only there. */
function Evidence({ receipt }: Props): ReactNode {
  const {
    redToGreen,
    testChanges,
    testChangesApprovedBy,
    approvedGaps = [],
    heldTests = [],
    unseenTests = [],
  } = receipt;
  const { checks, reviews, agents, tree, base, behaviour = [] } = receipt;
  const lists = {
    Checks: checks.map(describeCheck),
    'Failed before, pass now': redToGreen,
    "The examiner's unseen tests that pass": unseenTests,
    'Tests that caught an earlier version': heldTests.map(({ file, by }) => `${file}, by the ${by}`),
    Probes: behaviour.map(
      (probe) => `${probe.name}: ${summariseBehaviour(probe)}\n$ ${probe.run}\n${probe.difference}`,
    ),
    Approved: [
      ...testChanges.map((file) => `The change to ${file}, by the ${testChangesApprovedBy}`),
      ...approvedGaps.map((file) => `The gaps in ${file}`),
    ],
    Reviews: reviews.map(({ agent, score, summary = '' }) => `${agent}, with a score of ${score}. ${summary}`),
    'Made by': agents.map(({ phase, agent, model }) => `${phase}: ${agent}${model ? ` (${model})` : ''}`),
    'Holds only for': [`The tree ${tree.slice(0, 12)}, from the base ${base.slice(0, 12)}`],
  };
  return (
    <div className="pairs">
      {Object.entries(lists).map(
        ([title, items]) =>
          items.length > 0 && (
            <Card key={title} title={title}>
              <div className="text scrolls">
                <List items={items} />
              </div>
            </Card>
          ),
      )}
    </div>
  );
}

export function Receipt({ run: { id, status } }: { run: RunDetail }): ReactNode {
  const query = useQuery({ queryKey: ['receipt', id, status], queryFn: () => hive.getReceipt({ id }) });
  const none = (
    <Empty Icon={ReceiptText} title="No receipt">
      Only a verified or checked run has one, and this run's status is {status}.
    </Empty>
  );
  return <Loaded query={query}>{({ receipt }) => (receipt ? <Evidence receipt={receipt} /> : none)}</Loaded>;
}
