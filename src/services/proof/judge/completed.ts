// Fills a run of some tests up with the results of a whole one.
import { mergeCallers } from '../../checkouts/calls.ts';
import type { Uses } from '../../checkouts/uses.ts';
import { type Inventory, identityOf, mergeInventories } from '../../ecosystems/inventory.ts';
import { type Observation, runOf, type Selection } from '../experiment.ts';

function resultsIn({ tests, broken, cutShort }: Inventory, keeps: (file: string) => boolean): Inventory {
  const fits = ({ file }: { file: string }): boolean => keeps(file);
  return { tests: tests.filter(fits), broken: broken.filter(fits), cutShort: cutShort.filter(fits) };
}

function mergeUses(one: Uses = {}, other: Uses = {}): Uses {
  const merged = new Map(Object.entries(one));
  for (const [file, users] of Object.entries(other))
    merged.set(file, [...new Set([...(merged.get(file) ?? []), ...users])]);
  return Object.fromEntries(merged);
}

export function completed(part: Observation, { files = [], idle = [] }: Selection, whole: Observation): Observation {
  const runs = whole.runs.map((kept) => {
    const run = runOf(part, kept.name) ?? { ...kept, inventory: null, facts: [] };
    if (!kept.inventory) return run;
    const others = resultsIn(kept.inventory, (file) => !files.includes(file));
    const leftOut = new Set(idle.map(identityOf));
    for (const test of run.inventory?.tests ?? []) leftOut.delete(identityOf(test));
    const inventory = mergeInventories([
      { ...others, tests: [...others.tests, ...kept.inventory.tests.filter((test) => leftOut.has(identityOf(test)))] },
      ...(run.inventory ? [resultsIn(run.inventory, (file) => files.includes(file))] : []),
    ]);
    const [uses, callers] = [mergeUses(kept.uses, run.uses), mergeCallers(kept.callers, run.callers)];
    return { ...kept, inventory, facts: run.facts, uses, callers, exitCode: run.exitCode };
  });
  return { runs, isDerived: true };
}
