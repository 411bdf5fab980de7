import { SetupError } from '../../../core/errors.ts';
import { overlay } from '../changes/overlay.ts';
import type { TestChange } from '../changes/test-side.ts';
import type { CheckRun } from '../check.ts';
import type { Comparison } from '../comparison.ts';
import { failuresOf } from '../failures.ts';
import { emptyInventory, type Inventory, identityOf, mergeInventories, testsWith } from '../inventory.ts';
import { orSetupError } from '../run-checks.ts';
import { selectDiffering } from './differing.ts';
import { runSelection } from './run.ts';
import { isSelfContained } from './self-contained.ts';

async function areSelfContained({ base, candidate }: Comparison, changes: TestChange[]): Promise<boolean> {
  for (const { paths } of changes) {
    const [before = '', after = before] = paths;
    if (!isSelfContained(await base.tree.read(before), await candidate.tree.read(after))) return false;
  }
  return true;
}

/** Whether nothing failed, and all that passed in these files on the side which they come from passed again. */
function holds(comparison: Comparison, runs: CheckRun[], files: string[], undone: string[]): boolean {
  const { context, base, candidate } = comparison;
  return runs.every((run, index) => {
    const [before, now] = [base.runs[index], candidate.runs[index]];
    const expected = [
      ...testsWith(before?.inventory ?? null, 'passed').filter(({ file }) => undone.includes(file)),
      ...testsWith(now?.inventory ?? null, 'passed').filter(
        ({ file }) => files.includes(file) && !undone.includes(file),
      ),
    ];
    const passed = new Set(testsWith(run.inventory, 'passed').map(identityOf));
    const failures = failuresOf(run, context.settings.knownFailures, before);
    return (
      failures.every(({ cause }) => cause === 'exit' && now?.inventory?.tests.length) &&
      expected.every((test) => passed.has(identityOf(test)))
    );
  });
}

function resultsIn({ tests, broken, cutShort }: Inventory, keeps: (file: string) => boolean): Inventory {
  const fits = ({ file }: { file: string }): boolean => keeps(file);
  return { tests: tests.filter(fits), broken: broken.filter(fits), cutShort: cutShort.filter(fits) };
}

function replaceResults(whole: CheckRun, part: CheckRun | undefined, files: string[]): CheckRun {
  if (!whole.inventory) return whole;
  const others = resultsIn(whole.inventory, (file) => !files.includes(file));
  const selected = resultsIn(part?.inventory ?? emptyInventory(), (file) => files.includes(file));
  return { ...whole, inventory: mergeInventories([others, selected]) };
}

/**
 * The candidate's results with these changes taken back, from a run of only the files that can differ. Undefined where
 * that cannot be done or is not green, so every objection comes from a whole run.
 */
export async function runSomeOldTests(
  comparison: Comparison,
  undone: TestChange[],
  what: string,
): Promise<CheckRun[] | undefined> {
  const { context, checks, candidate } = comparison;
  const selection = await selectDiffering(comparison, undone);
  if (!selection || !(await areSelfContained(comparison, undone))) return undefined;
  const { files } = selection;
  const tree = await overlay(
    context,
    candidate.tree,
    undone.flatMap((change) => change.undo),
  );
  const hasTests = files.some((file) => tree.files.has(file));
  const runs = hasTests ? await orSetupError(runSelection(context, checks, tree, selection, what)) : [];
  const paths = undone.flatMap((change) => change.paths);
  if (runs instanceof SetupError || !holds(comparison, runs, files, paths)) return undefined;
  return candidate.runs.map((whole, index) => replaceResults(whole, runs[index], files));
}
