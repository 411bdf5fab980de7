import { type Assignment, type Attempted, RESPONSE } from './attempt.ts';
import type { Engine, NoteCount } from './engine.ts';
import { withHeldTests } from './held-tests.ts';
import { inspectionsIn } from './inspections.ts';
import { passed } from './outcome.ts';
import { attemptReview } from './review.ts';
import type { Dissent, Work } from './schemas/facts.ts';
import { allOnceSettled } from './settled.ts';

function dissentIn(votes: Attempted[], agents: string[]): Dissent[] {
  return votes.flatMap((vote, index) => {
    if (vote.outcome === 'passed') return [];
    const agent = agents[index] ?? '';
    if (vote.outcome === 'rejected') return { agent, message: vote.message, findings: vote.findings };
    return { agent, message: `Gave no verdict (${vote.kind}): ${vote.message}`, findings: [] };
  });
}

/** The panel has read only the notes that all of its members have. */
function notesIn(votes: Attempted[]): NoteCount {
  const counts = votes.flatMap((vote) => (vote.outcome === 'waiting' ? [] : (vote.notes ?? { read: 0, total: 0 })));
  return { read: Math.min(...counts.map(({ read }) => read)), total: Math.max(...counts.map(({ total }) => total)) };
}

/** A finding that Hive reproduced cannot be outvoted. Only such a rejection comes with work, which holds its test. */
function reproducedIn(votes: Attempted[], work: Work): Attempted | undefined {
  const rejections = votes.filter((vote) => vote.outcome === 'rejected');
  const first = rejections.find((vote) => vote.work?.heldTests);
  const tests = rejections.flatMap((vote) => vote.work?.heldTests ?? []);
  const findings = rejections.flatMap((vote) => vote.findings);
  return first && { ...first, findings, work: withHeldTests(work, tests) };
}

/** All reviewers at once. More than half of those listed must pass, so one that breaks counts against. */
export async function runPanel(engine: Engine, assignment: Assignment, retries: number): Promise<Attempted> {
  const { key, phase, seat } = assignment;
  const votes = await allOnceSettled(
    phase.agents.map((agent) => {
      const own = { key: `${key}+${agent}`, seat: `${seat}+${agent}`, phase: { ...phase, agents: [agent] } };
      return attemptReview(engine, { ...assignment, ...own }, retries);
    }),
  );

  const decision = decide(votes, assignment);
  const inspections = votes.flatMap(inspectionsIn);
  if (decision.outcome === 'passed') return { ...decision, value: { ...decision.value, inspections } };
  return decision.outcome === 'waiting' ? decision : { ...decision, inspections };
}

function decide(votes: Attempted[], { phase, facts }: Assignment): Attempted {
  const faults = votes.filter((vote) => vote.outcome === 'failed');
  const fatal = faults.find(({ kind }) => RESPONSE[kind] === 'fail');
  const decisive = fatal ?? reproducedIn(votes, facts.work);
  if (decisive) return decisive;

  const isMajority = (count: number): boolean => count * 2 > votes.length;
  const passes = votes.filter((vote) => vote.outcome === 'passed');
  const reviews = passes.flatMap(({ value }) => ('reviews' in value ? value.reviews : []));
  const waits = votes.filter((vote) => vote.outcome === 'waiting');
  const rejections = votes.filter((vote) => vote.outcome === 'rejected');
  if (isMajority(passes.length)) {
    return { ...passed({ reviews, dissent: dissentIn(votes, phase.agents) }), notes: notesIn(votes) };
  }
  const interrupted = faults.find(({ resume }) => resume);
  if (interrupted) return interrupted;
  if (waits[0] && isMajority(passes.length + waits.length)) {
    return { ...waits[0], gates: waits.flatMap(({ gates }) => gates) };
  }
  if (rejections[0]) return { ...rejections[0], findings: rejections.flatMap(({ findings }) => findings) };
  if (faults[0]) return faults[0];
  throw new Error(`The panel of ${phase.name} has no members`);
}
