import type { ReactNode } from 'react';
import { formatTokens } from '../../../src/base/text/spend.ts';
import type { AnswerOf } from '../api.ts';
import { count, formatCost } from '../format.ts';
import { Choices, choiceOf } from '../parts/Choices.tsx';
import { Card } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { Bars, Columns, type Datum } from './charts.tsx';

type Group = AnswerOf<'cost'>['day'][number];

const NO_CALLS = 'no calls';
const MEASURES = ['cost', 'tokens', 'calls'] as const;
const LABELS: Record<(typeof MEASURES)[number], (spend: Omit<Group, 'name'>) => string> = {
  cost: (spend) =>
    `${spend.cost !== null && spend.callsOfUnknownCost > 0 ? '≥ ' : ''}${formatCost({ ...spend, callsOfUnknownCost: 0 })}`,
  tokens: ({ tokens }) => (tokens === null ? 'tokens unknown' : formatTokens(tokens)),
  calls: ({ calls }) => count(calls, 'call'),
};

/** Days without a call are drawn too. */
function everyDay(days: number, known: Datum[]): Datum[] {
  return Array.from({ length: days }, (_, index) => {
    const date = new Date();
    date.setDate(date.getDate() - days + 1 + index);
    const iso = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const name = date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
    return { value: 0, label: NO_CALLS, ...known.find((day) => day.name === iso), name };
  });
}

export function Spending({ cost, days }: { cost: AnswerOf<'cost'>; days: number }): ReactNode {
  const [wanted, choose] = useParameter('measure');
  // Some agents tell no price, and some no tokens either.
  const best = MEASURES.find((name) => cost.total[name] !== null) ?? 'cost';
  const measure = MEASURES.find((name) => name === wanted) ?? best;
  const measured = (groups: Group[]): Datum[] =>
    groups
      .map((group) => ({ name: group.name, value: group[measure] ?? 0, label: LABELS[measure](group) }))
      .sort((one, other) => other.value - one.value);
  const byDay = everyDay(days, measured(cost.day));
  const unknown = cost.total.callsOfUnknownCost;
  const empty = 'No agent was called in these days.';
  return (
    <>
      <Card title="Spend by day">
        <div className="row spread">
          <strong className="figure">{LABELS[measure](cost.total)}</strong>
          <Choices label="Measure" choices={MEASURES.map(choiceOf)} chosen={measure} onChoose={choose} />
        </div>
        {unknown > 0 && <p className="muted">The cost of {count(unknown, 'call')} is unknown.</p>}
        {cost.day.length > 0 ? (
          <>
            <Columns data={byDay} />
            <details>
              <summary>Each day's figure</summary>
              <Bars data={byDay.filter(({ label }) => label !== NO_CALLS).toReversed()} tone="honey" empty={empty} />
            </details>
          </>
        ) : (
          <p className="muted hint">{empty}</p>
        )}
      </Card>
      <div className="pairs">
        <Card title="Spend by agent">
          <Bars data={measured(cost.agent)} tone="honey" empty={empty} />
        </Card>
        <Card title="Spend by phase">
          <Bars data={measured(cost.phase)} tone="honey" empty={empty} />
        </Card>
      </div>
    </>
  );
}
