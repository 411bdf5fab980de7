import { type Failed, failed } from '../../core/outcome.ts';
import { spendOf } from '../../core/usage.ts';
import { providerOf } from '../../services/agents/api/presets.ts';
import type { AgentSettings } from '../../services/agents/settings.ts';
import { durationMs } from '../../services/config/values.ts';
import type { EngineContext } from './run-context.ts';

/** Caps for agents whose cost is unknown, which the caps in money cannot see. They apply where the user has set none. */
const UNPRICED_TOKENS = { run: 20_000_000, day: 100_000_000 };
const UNPRICED_UNIT = 'tokens, the default for agents without a price';

function midnight(daysAhead: number): number {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + daysAhead).getTime();
}

/** Whether it is known before any call that an agent reports tokens and no cost. */
function reportsNoCost(settings: AgentSettings | undefined): boolean {
  if (settings?.type === 'api') return !settings.price && providerOf(settings) !== 'openrouter';
  return (settings?.type === 'codex' || settings?.type === 'gemini') && !settings.price;
}

/** What the agents without a price have used. It is undefined for an agent that the caps in money do see. */
function unpricedTokens(
  { project: { history }, spec }: EngineContext,
  agent: string,
): { run: number; day: number } | undefined {
  const settings = spec.config.agents[agent];
  if (settings && 'price' in settings && settings.price) return undefined;
  const ends = [...history.find(spec.id, 'step.finished'), ...history.find(spec.id, 'step.stopped')];
  const calls = ends.filter(({ usage }) => usage?.cost === undefined && (usage?.inputTokens || usage?.outputTokens));
  const today = history.spendBy('agent', midnight(0)).filter(({ cost, tokens }) => cost === null && tokens);
  const wasSeen = calls.some((call) => call.agent === agent) || today.some(({ name }) => name === agent);
  if (!wasSeen && !reportsNoCost(settings)) return undefined;
  return {
    run: spendOf(calls.flatMap(({ usage }) => usage ?? [])).tokens ?? 0,
    day: today.reduce((total, { tokens }) => total + (tokens ?? 0), 0),
  };
}

function announceDefaultCaps({ project: { history }, spec, emit }: EngineContext): void {
  const { runTokens, dayTokens } = spec.config.limits;
  const caps = [
    ...(runTokens === undefined ? [`${UNPRICED_TOKENS.run / 1e6}M tokens a run (limits.runTokens)`] : []),
    ...(dayTokens === undefined ? [`${UNPRICED_TOKENS.day / 1e6}M tokens a day (limits.dayTokens)`] : []),
  ];
  const text = `The caps in dollars do not see an agent without a price, so it is capped at ${caps.join(' and ')}.`;
  const wasTold = history.find(spec.id, 'notice').some((notice) => notice.text === text);
  if (caps.length > 0 && !wasTold) emit({ type: 'notice', text });
}

/**
 * The cap that forbids another call of the agent, if one does. The ledger is shared, so parallel runs count too.
 * The user is told once in a run that a default cap in tokens applies.
 */
export function spentBudget(context: EngineContext, agent: string): Failed | undefined {
  const {
    project: { history },
    spec,
  } = context;
  const unpriced = unpricedTokens(context, agent);
  if (unpriced) announceDefaultCaps(context);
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
    ...(unpriced && runTokens === undefined
      ? [{ key: 'runTokens', cap: UNPRICED_TOKENS.run, spent: unpriced.run, unit: UNPRICED_UNIT }]
      : []),
    ...(unpriced && dayTokens === undefined
      ? [{ key: 'dayTokens', cap: UNPRICED_TOKENS.day, spent: unpriced.day, unit: UNPRICED_UNIT }]
      : []),
  ];
  const reached = caps.find(({ cap, spent }) => typeof cap === 'number' && spent >= cap);
  if (!reached) return undefined;
  const { key, cap, spent, unit } = reached;
  const figures = `limits.${key} is reached: ${Number(spent.toFixed(4))} of ${cap} ${unit}.`;
  if (key.startsWith('run')) return failed('budget', `${figures} Raise it in hive.yaml to go on.`);
  return failed('budget', `${figures} Raise it in hive.yaml, or wait until midnight.`, midnight(1) - Date.now());
}
