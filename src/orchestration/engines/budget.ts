import { type Failed, failed } from '../../core/outcome.ts';
import { durationMs } from '../../services/config/values.ts';
import type { EngineContext } from './run-context.ts';

function midnight(daysAhead: number): number {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + daysAhead).getTime();
}

/** The cap that forbids another call, if one does. The ledger is shared, so parallel runs count too. */
export function spentBudget({ project: { history }, spec }: EngineContext): Failed | undefined {
  const { runCost, runTokens, runTime, dayCost, dayTokens } = spec.config.limits;
  const run = history.spendOfRun(spec.id);
  const day = history.knownSpendSince(midnight(0));
  const seconds = history.steps(spec.id).reduce((total, { ms }) => total + ms, 0) / 1000;
  const caps = [
    { key: 'runCost', cap: runCost, spent: run.cost ?? 0, unit: 'dollars' },
    { key: 'runTokens', cap: runTokens, spent: run.tokens ?? 0, unit: 'tokens' },
    { key: 'runTime', cap: runTime && durationMs(runTime) / 1000, spent: seconds, unit: 'seconds' },
    { key: 'dayCost', cap: dayCost, spent: day.cost, unit: 'dollars' },
    { key: 'dayTokens', cap: dayTokens, spent: day.tokens, unit: 'tokens' },
  ];
  const reached = caps.find(({ cap, spent }) => typeof cap === 'number' && spent >= cap);
  if (!reached) return undefined;
  const { key, cap, spent, unit } = reached;
  const figures = `limits.${key} is reached: ${Number(spent.toFixed(4))} of ${cap} ${unit}.`;
  if (key.startsWith('run')) return failed('budget', `${figures} Raise it in hive.yaml to go on.`);
  return failed('budget', `${figures} Raise it in hive.yaml, or wait until midnight.`, midnight(1) - Date.now());
}
