import type { Gate } from './ending.ts';
import type { Engine, StepOutcome, StepRequest } from './engine.ts';
import type { Failed, FaultKind } from './outcome.ts';
import type { Work } from './schemas/facts.ts';

export const RESPONSE: Record<FaultKind, 'retry' | 'next' | 'nextOrWait' | 'wait' | 'fail'> = {
  crash: 'retry',
  timeout: 'retry',
  provider: 'retry',
  empty: 'retry',
  bad_reply: 'retry',
  auth: 'next',
  denied: 'next',
  rate_limit: 'nextOrWait',
  no_worker: 'nextOrWait',
  diagnostic: 'fail',
  wrote_files: 'fail',
  environment: 'fail',
  blocked: 'wait',
  budget: 'wait',
};

/** The responses after which the role's next agent is tried. */
const GIVES_WAY = ['retry', 'next', 'nextOrWait'];
const SHORT_WAIT_MS = 60_000;
const MAX_SHORT_WAITS = 3;

interface Waiting extends Omit<Failed, 'outcome'> {
  outcome: 'waiting';
  gates: Gate[];
  work?: Work;
}

export type Attempted = StepOutcome | Waiting;
export type Assignment = Omit<StepRequest, 'agent' | 'fallbacks' | 'previousFault'>;

async function withRetries(engine: Engine, request: StepRequest, retries: number): Promise<StepOutcome> {
  let previous: (StepOutcome & Failed) | undefined;
  for (let tries = 1; ; tries++) {
    const outcome = await engine.step({ ...request, key: `${request.key}/${tries}`, previousFault: previous?.message });
    if (outcome.outcome !== 'failed' || RESPONSE[outcome.kind] !== 'retry') return outcome;
    previous = { ...outcome, work: outcome.work ?? previous?.work };
    if (outcome.passedOver || tries > retries) return previous;
  }
}

/** Of two agents' failures, the one to act on: the later, unless the earlier is a rate limit that ends sooner. */
function moreHopeful(earlier: StepOutcome & Failed, later: StepOutcome): StepOutcome {
  if (later.outcome !== 'failed' || !GIVES_WAY.includes(RESPONSE[later.kind])) return later;
  // Waiting for a worker would hide the failure, and repeat it after each wait.
  if (later.kind === 'no_worker' && !earlier.passedOver) return earlier;
  const wait = (earlier.kind === 'rate_limit' ? earlier.retryAfterMs : undefined) ?? Number.POSITIVE_INFINITY;
  const toBeat = later.kind === 'rate_limit' ? (later.retryAfterMs ?? Number.MAX_VALUE) : SHORT_WAIT_MS;
  return wait <= toBeat ? earlier : { ...later, work: later.work ?? earlier.work };
}

async function withFallback(engine: Engine, work: Assignment, agents: string[], retries: number): Promise<StepOutcome> {
  const [agent = null, ...fallbacks] = agents;
  const key = `${work.key}/${agent ?? 'hive'}`;
  const outcome = await withRetries(engine, { ...work, key, agent, fallbacks }, retries);
  if (outcome.outcome !== 'failed' || fallbacks.length === 0 || !GIVES_WAY.includes(RESPONSE[outcome.kind]))
    return outcome;
  return moreHopeful(outcome, await withFallback(engine, work, fallbacks, retries));
}

/** Sees one phase through its retries, its other agents and its waits. */
export async function attempt(engine: Engine, assignment: Assignment, retries: number): Promise<Attempted> {
  let { facts } = assignment;
  let shortWaits = 0;
  for (let wave = 1; ; wave++) {
    const key = `${assignment.key}.${wave}`;
    const outcome = await withFallback(engine, { ...assignment, key, facts }, assignment.phase.agents, retries);
    if (outcome.outcome !== 'failed' || !['wait', 'nextOrWait'].includes(RESPONSE[outcome.kind])) return outcome;
    const { kind, message, retryAfterMs } = outcome;

    // An agent that stopped to ask goes on from where it was; any other starts again.
    if (kind === 'blocked' && outcome.work) facts = { ...facts, work: outcome.work };
    const isShort = kind === 'rate_limit' && retryAfterMs !== undefined && retryAfterMs <= SHORT_WAIT_MS;
    if (isShort && shortWaits++ < MAX_SHORT_WAITS) await engine.sleep(key, retryAfterMs);
    else if (await engine.answer(key)) shortWaits = 0;
    else
      return { outcome: 'waiting', kind, message, work: facts.work, gates: [{ key, needs: 'resume', retryAfterMs }] };
  }
}
