import { type Assignment, type Attempted, attempt } from './attempt.ts';
import type { Engine } from './engine.ts';

/** Calls a reviewer until it stops probing. Each round is a step, so a kill loses none and the caps see each. */
async function untilVerdict(engine: Engine, given: Assignment, retries: number): Promise<[Attempted, Assignment]> {
  for (let assignment = given; ; ) {
    const result = await attempt(engine, assignment, retries);
    const probing = result.outcome === 'passed' && 'probing' in result.value && result.value.probing;
    if (!probing) return [result, assignment];
    // The agent that probed goes on, since those before it have just failed.
    const { agents } = given.phase;
    const phase = { ...given.phase, agents: agents.slice(Math.max(0, agents.indexOf(probing.agent))) };
    assignment = { ...given, key: `${given.key}-probed${probing.rounds}`, phase, probing };
  }
}

/** One reviewer's verdict. If none of its findings is a ground for sending work back, the reviewer is asked once more. */
export async function attemptReview(engine: Engine, assignment: Assignment, retries: number): Promise<Attempted> {
  const [first, last] = await untilVerdict(engine, assignment, retries);
  if (first.outcome !== 'rejected' || !first.unreproduced) return first;
  // The conversation that is known ends before that verdict.
  const probing = last.probing && { ...last.probing, conversation: undefined };
  const again = { ...last, key: `${assignment.key}-again`, unreproduced: first.findings, probing };
  return (await untilVerdict(engine, again, retries))[0];
}
