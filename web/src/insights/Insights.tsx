import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type AnswerOf, hive, usePages } from '../api.ts';
import { numbered } from '../format.ts';
import { Choices } from '../parts/Choices.tsx';
import { Loaded, Paged } from '../parts/Loaded.tsx';
import { Card, Page } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { When } from '../parts/Status.tsx';
import { Bars } from './charts.tsx';
import { Spending } from './Spending.tsx';

const PERIODS = [7, 30, 90];
/** These read the whole history, so they are not renewed with every event. */
const SLOWLY = { refetchInterval: 30_000 };

function Quality({ failures, agents }: AnswerOf<'statistics'>): ReactNode {
  const failed = failures.map(({ phase, kind, count }) => ({
    name: `${phase} · ${kind}`,
    value: count,
    label: `${count}`,
  }));
  const shares = agents.map(({ agent, runs, verifiedAtFirstAttempt: verified }) => ({
    name: agent,
    value: verified / runs,
    label: `${Math.round((verified / runs) * 100)}% (${verified} of ${runs})`,
  }));
  return (
    <div className="pairs">
      <Card title="Verified at the first attempt">
        <Bars data={shares} tone="good" full={1} empty="No run was verified or failed in these days." />
      </Card>
      <Card title="Failures by phase and kind">
        <Bars data={failed} tone="bad" empty="Nothing failed in these days." />
      </Card>
    </div>
  );
}

/** Programs write to this log too, so any field may be missing. */
function Failure({ entry: { phase, kind, error, run_id, timestamp } }: { entry: Record<string, unknown> }): ReactNode {
  return (
    <div className="failure">
      <span className="row">
        <span className="pill bad">{String(kind ?? 'diagnostic')}</span>
        <strong>{String(phase ?? '')}</strong>
        {typeof run_id === 'string' && <Link href={`/runs/${encodeURIComponent(run_id)}`}>{run_id}</Link>}
        <span className="muted end">{typeof timestamp === 'string' && <When time={timestamp} />}</span>
      </span>
      <p className="text clamped muted">{String(error ?? '')}</p>
    </div>
  );
}

export function Insights(): ReactNode {
  const [wanted, choose] = useParameter('days');
  const days = PERIODS.find((period) => `${period}` === wanted) ?? 30;
  const cost = useQuery({ queryKey: ['cost', days], queryFn: () => hive.cost({ days }), ...SLOWLY });
  const quality = useQuery({ queryKey: ['statistics', days], queryFn: () => hive.statistics({ days }), ...SLOWLY });
  const failures = usePages(['diagnostics'], (cursor) => hive.listDiagnostics({ cursor, limit: 10 }));
  const choices = PERIODS.map((period): [string, string] => [`${period}`, `${period} days`]);
  return (
    <Page
      title="Insights"
      about="What the team spends, and where it goes wrong."
      actions={<Choices label="Period" choices={choices} chosen={`${days}`} onChoose={choose} />}
    >
      <Loaded query={cost}>{(data) => <Spending cost={data} days={days} />}</Loaded>
      <Loaded query={quality}>{(data) => <Quality {...data} />}</Loaded>
      <h2>Failure log</h2>
      <Paged query={failures} empty={<p className="muted">No failure so far.</p>}>
        {(entries) => (
          <div className="card rows">
            {numbered(entries).map(([key, entry]) => (
              <Failure key={key} entry={entry} />
            ))}
          </div>
        )}
      </Paged>
    </Page>
  );
}
