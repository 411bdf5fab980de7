import type { SPEND_GROUPS } from '../../base/store/history.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import type { Project } from '../../orchestration/project/project.ts';
import type { Period } from './period.ts';

export interface CostReport {
  by: keyof typeof SPEND_GROUPS;
  rows: (Spend & { name: string })[];
  total: Spend;
}

function totalOf(rows: Spend[]): Spend {
  const sum = (figure: keyof Spend): number => rows.reduce((total, row) => total + (row[figure] ?? 0), 0);
  const known = (figure: keyof Spend): number | null => (rows.some((row) => row[figure] !== null) ? sum(figure) : null);
  return {
    calls: sum('calls'),
    cost: known('cost'),
    tokens: known('tokens'),
    callsOfUnknownCost: sum('callsOfUnknownCost'),
  };
}

export function costReport({ history }: Project, by: CostReport['by']): CostReport {
  const rows = history.spendBy(by);
  return { by, rows, total: totalOf(rows) };
}

export function costIn(
  { history }: Project,
  { since, dayOf }: Period,
): { total: Spend } & Record<'day' | 'agent' | 'phase', CostReport['rows']> {
  const days = new Map<string, Spend>();
  for (const quarter of history.spendByQuarterHour(since)) {
    const name = dayOf(quarter.name);
    days.set(name, totalOf([days.get(name) ?? totalOf([]), quarter]));
  }
  const day = [...days].map(([name, spend]) => ({ name, ...spend }));
  return { total: totalOf(day), day, agent: history.spendBy('agent', since), phase: history.spendBy('phase', since) };
}
