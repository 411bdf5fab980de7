import { useQuery } from '@tanstack/react-query';
import { ArrowRight, ReceiptText } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeCheck } from '../../../src/core/evidence.ts';
import { describeDepth } from '../../../src/core/gaps.ts';
import { type AnswerOf, hive, type RunDetail } from '../api.ts';
import { numbered } from '../format.ts';
import { List } from '../parts/List.tsx';
import { Loaded } from '../parts/Loaded.tsx';
import { Card, Empty } from '../parts/Page.tsx';
import { Mark } from '../parts/Status.tsx';
import { Findings } from './Findings.tsx';

interface Props {
  receipt: NonNullable<AnswerOf<'getReceipt'>['receipt']>;
}

function Depth({ receipt }: Props): ReactNode {
  const { approvedGaps = [], editedTests = [], heldTests = [], unseenTests = [] } = receipt;
  const [strength, ...gaps] = describeDepth(receipt);
  const more = [
    ...approvedGaps.map((file) => `The gaps in ${file} were approved.`),
    ...editedTests.map((file) => `An old test was edited in ${file}.`),
    ...heldTests.map(({ file, by }) => `The ${by}'s ${file} caught an earlier version.`),
    ...unseenTests.map((name) => `The examiner's unseen test passes: ${name}`),
  ];
  if (!strength && more.length === 0) return null;
  return (
    <Card title="What the tests hold" tone={gaps.length > 0 ? 'tinted warn' : ''}>
      {strength && <p>{strength}</p>}
      <List items={[...gaps, ...more]} />
    </Card>
  );
}

function Evidence({ receipt }: Props): ReactNode {
  const { redToGreen, testChanges, testChangesApprovedBy, checks, reviews, agents, notChecked, tree, base } = receipt;
  return (
    <div className="pairs">
      <Card title="Failed before, pass now" tone={redToGreen.length > 0 ? 'tinted good' : ''}>
        {redToGreen.length === 0 && <p className="muted">No test shows that the change was needed.</p>}
        {numbered(redToGreen).map(([key, name]) => (
          <p key={key} className="turned">
            <Mark state="failed" /> <ArrowRight className="muted" /> <Mark state="passed" /> <span>{name}</span>
          </p>
        ))}
      </Card>
      <Card title="Changed tests" tone={testChanges.length > 0 ? 'tinted warn' : ''}>
        <p className="muted">
          {testChanges.length > 0
            ? `What these expect was changed. The ${testChangesApprovedBy} approved that.`
            : 'No change to a test needed an approval.'}
        </p>
        <List items={testChanges} />
      </Card>
      <Depth receipt={receipt} />
      <Card title="Checks">
        <List items={checks.map(describeCheck)} />
      </Card>
      <Card title="Reviews">
        {reviews.length === 0 && <p className="muted">No reviewer has read it.</p>}
        {numbered(reviews).map(([key, { agent, score, summary, findings }]) => (
          <div key={key} className="stack">
            <p className="row">
              <Mark state="passed" /> <strong>{agent}</strong> passed it with a score of {score}
            </p>
            {summary && <p className="text">{summary}</p>}
            <Findings findings={findings} />
          </div>
        ))}
      </Card>
      <Card title="Made by">
        {agents.length === 0 && <p className="muted">No agent of Hive's took part.</p>}
        <List items={agents.map(({ phase, agent, model }) => `${phase}: ${agent}${model ? ` (${model})` : ''}`)} />
      </Card>
      <Card title="Holds for">
        <p>
          Tree <code>{tree.slice(0, 12)}</code>, from the base <code>{base.slice(0, 12)}</code>. Any other tree needs a
          receipt of its own.
        </p>
      </Card>
      {notChecked.length > 0 && (
        <Card title="Not checked">
          <List items={notChecked} />
        </Card>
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
