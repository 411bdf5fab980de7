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
/** The pause before the first retry after a provider's trouble. It triples with each further one. */
const FIRST_PAUSE_MS = 5000;

interface Waiting extends Omit<Failed, 'outcome'> {
  outcome: 'waiting';
  gates: Gate[];
  work?: Work;
}

export type Attempted = StepOutcome | Waiting;
export type Assignment = Omit<StepRequest, 'agent' | 'fallbacks' | 'previousFault'>;

/** By agent, the work that a usage limit interrupted. Only that agent goes on from it. */
type Drafts = Map<string | null, Work>;

async function withRetries(engine: Engine, request: StepRequest, retries: number): Promise<StepOutcome> {
  let previous: (StepOutcome & Failed) | undefined;
  for (let tries = 1; ; tries++) {
    const key = `${request.key}/${tries}`;
    const outcome = await engine.step({ ...request, key, previousFault: previous?.feedback ?? previous?.message });
    if (outcome.outcome !== 'failed' || RESPONSE[outcome.kind] !== 'retry') return outcome;
    previous = { ...outcome, work: outcome.work ?? previous?.work };
    if (outcome.passedOver || tries > retries) return previous;
    if (outcome.transient) await engine.sleep(key, Math.min(SHORT_WAIT_MS, FIRST_PAUSE_MS * 3 ** (tries - 1)));
  }
}

/**
 * Chooses which of two agents' failures to act on. It is the later one, unless that agent was not available or the
 * earlier one is a rate limit that ends sooner.
 */
function failureToActOn(earlier: StepOutcome & Failed, later: StepOutcome): StepOutcome {
  if (later.outcome !== 'failed' || !GIVES_WAY.includes(RESPONSE[later.kind])) return later;
  // Waiting for a worker would hide the failure, and repeat it after each wait.
  if (later.kind === 'no_worker' && !earlier.passedOver) return earlier;
  if (later.signedOut && (earlier.kind === 'rate_limit' || !earlier.passedOver)) return earlier;
  const wait = (earlier.kind === 'rate_limit' ? earlier.retryAfterMs : undefined) ?? Number.POSITIVE_INFINITY;
  const toBeat = later.kind === 'rate_limit' ? (later.retryAfterMs ?? Number.MAX_VALUE) : SHORT_WAIT_MS;
  return wait <= toBeat ? earlier : { ...later, work: later.work ?? earlier.work };
}

/** A setback names no work if the step changed nothing. The draft that the step started from is then what it left. */
function keepingDraft(outcome: StepOutcome, work: Work, draft: Work): StepOutcome {
  return outcome.outcome === 'passed' || outcome.work || draft.tree === work.tree
    ? outcome
    : { ...outcome, work: draft };
}

async function withFallback(
  engine: Engine,
  assignment: Assignment,
  agents: string[],
  retries: number,
  drafts: Drafts,
): Promise<StepOutcome> {
  const [agent = null, ...fallbacks] = agents;
  const key = `${assignment.key}/${agent ?? 'hive'}`;
  const facts = { ...assignment.facts, work: drafts.get(agent) ?? assignment.facts.work };
  const returned = await withRetries(engine, { ...assignment, key, facts, agent, fallbacks }, retries);
  const outcome = keepingDraft(returned, assignment.facts.work, facts.work);
  if (outcome.outcome !== 'failed') return outcome;
  if (outcome.resumable && outcome.work) drafts.set(agent, outcome.work);
  if (fallbacks.length === 0 || !GIVES_WAY.includes(RESPONSE[outcome.kind])) return outcome;
  return failureToActOn(outcome, await withFallback(engine, assignment, fallbacks, retries, drafts));
}

function isShortWait(failure: Failed): failure is Failed & { retryAfterMs: number } {
  return failure.kind === 'rate_limit' && failure.retryAfterMs !== undefined && failure.retryAfterMs <= SHORT_WAIT_MS;
}

/** The work for the branch of a waiting run: the first draft that changed a file, if there is one. */
function workToShow(work: Work, drafts: Drafts): Work {
  return [...drafts.values()].find(({ tree }) => tree !== work.tree) ?? work;
}

/** Runs one phase until it has an outcome: with retries, with the role's further agents, and across waits. */
export async function attempt(engine: Engine, assignment: Assignment, retries: number): Promise<Attempted> {
  let { facts } = assignment;
  const drafts: Drafts = new Map();
  let shortWaits = 0;
  for (let wave = 1; ; wave++) {
    const key = `${assignment.key}.${wave}`;
    const outcome = await withFallback(engine, { ...assignment, key, facts }, assignment.phase.agents, retries, drafts);
    if (outcome.outcome !== 'failed' || !['wait', 'nextOrWait'].includes(RESPONSE[outcome.kind])) return outcome;
    const { kind, message, code, retryAfterMs } = outcome;

    // What an agent had done when it stopped to ask is the work from now on, whoever continues it.
    if (kind === 'blocked' && outcome.work) {
      facts = { ...facts, work: outcome.work };
      drafts.clear();
    }
    if (outcome.resume) return { ...outcome, work: facts.work };
    if (isShortWait(outcome) && shortWaits++ < MAX_SHORT_WAITS) await engine.sleep(key, outcome.retryAfterMs);
    else if (await engine.answer(key)) shortWaits = 0;
    else {
      const work = workToShow(facts.work, drafts);
      return { outcome: 'waiting', kind, message, code, work, gates: [{ key, needs: 'resume', retryAfterMs }] };
    }
  }
}
