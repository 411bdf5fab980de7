import type { Usage } from '../../core/schemas/usage.ts';

/** A figure that neither side has stays unknown. */
export function addUsage(total: Usage, more: Usage): Usage {
  const sum = { ...total, ...(more.model && { model: more.model }) };
  for (const figure of ['inputTokens', 'outputTokens', 'cost'] as const) {
    if (more[figure] !== undefined) sum[figure] = (total[figure] ?? 0) + more[figure];
  }
  return sum;
}
