import { useRoute } from 'wouter';
import type { RunDetail, TimedStep } from '../api.ts';
import { useParameter } from '../parts/parameter.ts';

export interface Candidate {
  commit: string;
  name: string;
  /** The last one of the revision before, in the same lane. */
  previous?: Candidate;
}

/** Stands in the address for the executor's edits that are in no candidate. */
export const UNFINISHED = 'unfinished';

export function laneName({ winner }: RunDetail, lane: string): string {
  return lane === winner ? `${lane} (winner)` : lane;
}

/** The timeline, the diff and the logs all name a round by this. */
export function roundName(run: RunDetail, { lane, revision }: TimedStep): string {
  const round = revision > 0 ? `Revision ${revision}` : 'First attempt';
  return run.lanes.length > 1 ? `${laneName(run, lane)} · ${round}` : round;
}

/** A pipeline, or a step that was broken off, makes several commits in one round. */
function nameOf(run: RunDetail, maker: TimedStep, makers: TimedStep[]): string {
  const round = roundName(run, maker);
  const siblings = makers.filter((step) => roundName(run, step) === round);
  return siblings.length > 1 ? `${round} · ${siblings.indexOf(maker) + 1}. ${maker.agent ?? maker.phase}` : round;
}

/** Every commit that the run made, oldest first within each lane. */
export function candidatesOf(run: RunDetail): Candidate[] {
  const steps = run.lanes.flatMap(({ name }) => run.timeline.filter(({ lane }) => lane === name));
  // A revision's first step carries the commit before it until it has made its own.
  const isFirstWith = (step: TimedStep): boolean =>
    step === steps.find(({ lane, commit }) => lane === step.lane && commit === step.commit);
  const makers = steps.filter((step) => step.commit && isFirstWith(step));
  const candidates = new Map<TimedStep | undefined, Candidate>();
  for (const maker of makers) {
    const before = makers.findLast(({ lane, revision }) => lane === maker.lane && revision < maker.revision);
    const name = nameOf(run, maker, makers);
    candidates.set(maker, { commit: maker.commit ?? '', name, previous: candidates.get(before) });
  }
  const made = [...new Map([...candidates.values()].map((one) => [one.commit, one])).values()];
  const isListed = !run.commit || made.some(({ commit }) => commit === run.commit);
  return isListed ? made : [...made, { commit: run.commit ?? '', name: 'Result', previous: made.at(-1) }];
}

/** The candidate whose diff is on screen, if that tab is open. */
export function useCandidateOnScreen(run: RunDetail): Candidate | undefined {
  const [isOnDiff] = useRoute('/runs/:id/diff');
  const [wanted] = useParameter('commit');
  const candidates = isOnDiff ? candidatesOf(run) : [];
  const find = (one?: string | null): Candidate | undefined => candidates.find(({ commit }) => commit === one);
  return find(wanted) ?? find(run.status === 'running' ? null : run.commit) ?? candidates.at(-1);
}

export function diffAddress(id: string, place: { commit: string; file?: string; line?: number }): string {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `/runs/${id}/diff?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
