// A reviewer's probes: those of its earlier reviews, and each new round.
import { isDeepStrictEqual } from 'node:util';
import { clip } from '../base/text/clip.ts';
import type { StepRequest } from '../core/engine.ts';
import type { Behaviour, Probe } from '../core/schemas/behaviour.ts';
import type { Inspection, Probing } from '../core/schemas/facts.ts';
import { tryProbes } from './probe.ts';
import { MAX_PROBES_A_ROUND } from './review-reply.ts';
import type { Step } from './step.ts';

/** Each is run again on every revision. */
const MAX_KEPT_PROBES = 24;
const NOTES_CHARACTERS = 6000;

function reviewerOf({ seat, phase }: StepRequest): string {
  return `${seat}/${phase.name}`;
}

/** What this reviewer saw when it last gave a verdict. */
export function lastInspection(request: StepRequest): Inspection | undefined {
  return request.facts.inspections?.find(({ by }) => by === reviewerOf(request));
}

/** What the reviewer has seen of the present work. At the start of a review, its earlier probes run again. */
export async function inspect(step: Step, request: StepRequest): Promise<Inspection> {
  if (request.probing) return request.probing.inspection;
  const { base, commit, tree } = request.facts.work;
  const last = lastInspection(request);
  if (last?.base === base && last.tree === tree) return last;
  return {
    by: reviewerOf(request),
    base,
    commit,
    tree,
    ...(await tryProbes(step, { base, commit }, last?.behaviour ?? [])),
  };
}

export function roundsLeft(step: Step, { probing }: StepRequest): number {
  return probing?.inspection.notProbed ? 0 : step.context.config.limits.probeRounds - (probing?.rounds ?? 0);
}

export function hasRun({ behaviour }: Inspection, { run, files }: Probe): boolean {
  return behaviour.some((known) => known.run === run && isDeepStrictEqual(known.files, files));
}

/** Names tell probes apart, so a name that one reply uses twice gets a number. */
function withOwnNames(probes: Probe[]): Probe[] {
  return probes.map((each, index) =>
    probes.findIndex(({ name }) => name === each.name) < index ? { ...each, name: `${each.name} ${index + 1}` } : each,
  );
}

/** A probe takes the place of an earlier one of its name. Past the limit, old ones that showed no change go first. */
function merge(earlier: Behaviour[], latest: Behaviour[]): Behaviour[] {
  const others = earlier.filter(({ name }) => !latest.some((each) => each.name === name));
  const excess = Math.max(0, others.length + latest.length - MAX_KEPT_PROBES);
  const dropped = others.toSorted((a, b) => Number(a.changed === true) - Number(b.changed === true)).slice(0, excess);
  return [...others.filter((each) => !dropped.includes(each)), ...latest];
}

export async function runRound(
  step: Step,
  { agent, facts, probing }: StepRequest,
  inspection: Inspection,
  { probes, prose, conversation }: { probes: Probe[]; prose: string; conversation?: string },
): Promise<Probing> {
  const taken = withOwnNames(probes.slice(0, MAX_PROBES_A_ROUND));
  const { behaviour, notProbed } = await tryProbes(step, facts.work, taken);
  return {
    inspection: { ...inspection, behaviour: merge(inspection.behaviour, behaviour), notProbed },
    rounds: (probing?.rounds ?? 0) + 1,
    latest: behaviour.map(({ name }) => name),
    leftOut: probes.length - taken.length,
    notes: clip([probing?.notes, prose].filter(Boolean).join('\n\n'), NOTES_CHARACTERS),
    agent: agent ?? '',
    conversation,
  };
}
