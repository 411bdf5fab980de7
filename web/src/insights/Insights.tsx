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

function Quality({ failures, failuresByAgent, agents }: AnswerOf<'statistics'>): ReactNode {
  const failed = failures.map(({ phase, kind, count }) => ({
    name: `${phase} · ${kind}`,
    value: count,
    label: `${count}`,
  }));
  const blamed = [...Map.groupBy(failuresByAgent, ({ agent }) => agent)]
    .map(([name, kinds]) => {
      const value = kinds.reduce((total, { count }) => total + count, 0);
      const detail = kinds.map(({ phase, kind, count }) => `${count} ${phase} · ${kind}`).join(', ');
      return { name, value, label: `${value}`, detail };
    })
    .sort((one, other) => other.value - one.value);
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
      <Card title="Failures by agent">
        <Bars data={blamed} tone="bad" empty="No agent failed in these days." />
      </Card>
      <Card title="Failures by phase and kind">
        <Bars data={failed} tone="bad" empty="Nothing failed in these days." />
      </Card>
    </div>
  );
}

/** Programs write to this log too, so any field may be missing. */
function Failure({ entry }: { entry: Record<string, unknown> }): ReactNode {
  const { phase, agent, kind, error, run_id, timestamp } = entry;
  return (
    <div className="failure">
      <span className="row">
        <span className="pill bad">{String(kind ?? 'diagnostic')}</span>
        <strong>{String(phase ?? '')}</strong>
        {typeof agent === 'string' && <span>{agent}</span>}
        {typeof run_id === 'string' && <Link href={`/runs/${encodeURIComponent(run_id)}`}>{run_id}</Link>}
        <span className="muted end">{typeof timestamp === 'string' && <When time={timestamp} />}</span>
      </span>
      <p className="text clamped muted">{String(error ?? '')}</p>
    </div>
  );
}

export function Insights(): ReactNode {
  const [wanted, choose] = useParameter('days');
  const days = PERIODS.find((length) => `${length}` === wanted) ?? 30;
  const period = { days, timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone };
  const cost = useQuery({ queryKey: ['cost', days], queryFn: () => hive.cost(period), ...SLOWLY });
  const quality = useQuery({ queryKey: ['statistics', days], queryFn: () => hive.statistics(period), ...SLOWLY });
  const failures = usePages(['diagnostics', days], (cursor) => hive.listDiagnostics({ ...period, cursor, limit: 10 }));
  const choices = PERIODS.map((length): [string, string] => [`${length}`, `${length} days`]);
  return (
    <Page
      title="Insights"
      about="What the team spends, and where it goes wrong."
      actions={<Choices label="Period" choices={choices} chosen={`${days}`} onChoose={choose} />}
    >
      <Loaded query={cost}>{(data) => <Spending cost={data} days={days} />}</Loaded>
      <Loaded query={quality}>{(data) => <Quality {...data} />}</Loaded>
      <h2>Failure log</h2>
      <Paged query={failures} empty={<p className="muted">Nothing failed in these days.</p>}>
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
