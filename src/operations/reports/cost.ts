import type { SPEND_GROUPS } from '../../base/store/history.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import type { Project } from '../../orchestration/project/project.ts';

export interface CostReport {
  by: keyof typeof SPEND_GROUPS;
  rows: (Spend & { name: string })[];
  total: Spend;
}

export function costReport({ history }: Project, by: CostReport['by'], since = 0): CostReport {
  const rows = history.spendBy(by, since);
  const sum = (figure: keyof Spend): number => rows.reduce((total, row) => total + (row[figure] ?? 0), 0);
  const known = (figure: keyof Spend): number | null => (rows.some((row) => row[figure] !== null) ? sum(figure) : null);
  return {
    by,
    rows,
    total: {
      calls: sum('calls'),
      cost: known('cost'),
      tokens: known('tokens'),
      callsOfUnknownCost: sum('callsOfUnknownCost'),
    },
  };
}
