import { formatCost, formatTokens } from '../../../base/text/spend.ts';
import type { Spend } from '../../../core/schemas/usage.ts';
import { table } from '../terminal.ts';

export function renderSpend(rows: (Spend & { name: string })[]): string {
  const total = rows.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  return table(
    rows.map((row) => [
      row.name,
      `${row.calls} ${row.calls === 1 ? 'call' : 'calls'}`,
      row.tokens === null ? 'tokens unknown' : formatTokens(row.tokens),
      formatCost(row),
      row.cost === null || total === 0 ? '' : `${Math.round((100 * row.cost) / total)}%`,
    ]),
  );
}
