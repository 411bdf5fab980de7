import type { Attempted } from './attempt.ts';
import type { Facts } from './facts.ts';
import type { Evidence } from './schemas/evidence.ts';
import type { Inspection } from './schemas/facts.ts';

export function inspectionsIn(result: Attempted): Inspection[] {
  if (result.outcome === 'passed') return ('inspections' in result.value && result.value.inspections) || [];
  return ('inspections' in result && result.inspections) || [];
}

/** Keeps each reviewer's latest. */
export function withInspections(known: Inspection[], latest: Inspection[]): Inspection[] {
  return [...known.filter(({ by }) => !latest.some((each) => each.by === by)), ...latest];
}

/** The evidence with the probes that ran on this very work. */
export function probedEvidence({ evidence, inspections = [], work }: Facts): Evidence | undefined {
  if (!evidence) return undefined;
  const current = inspections.filter(({ base, tree }) => base === work.base && tree === work.tree);
  const all = current.flatMap((each) => each.behaviour);
  const behaviour = [...new Map(all.map((each) => [JSON.stringify([each.name, each.run, each.files]), each])).values()];
  const notChecked = [...evidence.notChecked, ...new Set(current.flatMap(({ notProbed }) => notProbed ?? []))];
  return { ...evidence, notChecked, ...(behaviour.length > 0 && { behaviour }) };
}
