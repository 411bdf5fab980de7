import type { Spend, Usage } from './schemas/usage.ts';

export function spendOf(calls: Usage[]): Spend {
  const sum = (figures: (number | undefined)[]): number | null => {
    const known = figures.filter((figure) => figure !== undefined);
    return known.length > 0 ? known.reduce((total, figure) => total + figure) : null;
  };
  return {
    calls: calls.length,
    cost: sum(calls.map(({ cost }) => cost)),
    tokens: sum(calls.flatMap(({ inputTokens, outputTokens }) => [inputTokens, outputTokens])),
    callsOfUnknownCost: calls.filter(({ cost }) => cost === undefined).length,
  };
}
