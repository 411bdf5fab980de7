import type { Spend } from '../../core/schemas/usage.ts';

export function formatTokens(tokens: number): string {
  return `${new Intl.NumberFormat('en', { notation: 'compact' }).format(tokens)} tokens`;
}

export function formatCost({ cost, calls, callsOfUnknownCost }: Spend): string {
  if (cost === null) return calls === 0 ? 'no calls' : 'cost unknown';
  const dollars = `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
  return callsOfUnknownCost > 0 ? `${dollars} + ${callsOfUnknownCost} of unknown cost` : dollars;
}

export function formatSpend(spend: Spend): string {
  return [formatCost(spend), ...(spend.tokens === null ? [] : [formatTokens(spend.tokens)])].join(', ');
}
