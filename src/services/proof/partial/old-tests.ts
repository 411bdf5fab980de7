import { isDeepStrictEqual } from 'node:util';
import { SetupError } from '../../../core/errors.ts';
import { emptyInventory, type Inventory, identityOf, mergeInventories, testsWith } from '../../ecosystems/inventory.ts';
import { overlay } from '../../source/overlay.ts';
import type { TestChange } from '../changes/test-side.ts';
import type { CheckRun } from '../check.ts';
import type { Comparison, Unrun } from '../comparison.ts';
import { failuresOf } from '../failures.ts';
import { areSelectionsSlow } from '../last-run.ts';
import { mayOverlap } from '../overlap.ts';
import { type CheckedTree, orSetupError } from '../run-checks.ts';
import { selectDiffering } from './differing.ts';
import { runSelection } from './run.ts';
import { isSelfContained } from './self-contained.ts';

export const ON_NEW_CODE = "the base's tests over the new code";

async function areSelfContained({ base, candidate }: Unrun, changes: TestChange[]): Promise<boolean> {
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

function takeBack({ context, candidate }: Unrun, undone: TestChange[]): Promise<CheckedTree> {
  const edits = undone.flatMap((change) => change.undo);
  return overlay(context, candidate.tree, edits);
}

/** Runs the old tests of the edited files before the candidate has run, on the guess that no other file will differ. */
export async function runOldTestsAhead(unrun: Unrun, changes: TestChange[]): Promise<Comparison['oldTestsAhead']> {
  const { context, checks, base, candidate } = unrun;
  const undone = changes.filter((change) => change.undo.length > 0);
  const edited = undone.filter(({ role, isNew }) => role !== 'test' || !isNew);
  const isBaseRed = base.runs.some((run) => failuresOf(run, context.settings.knownFailures).length > 0);
  if (edited.length === 0 || isBaseRed || areSelectionsSlow(context, checks)) return undefined;
  const selection = await selectDiffering({ ...unrun, candidate: { ...candidate, runs: base.runs } }, edited);
  if (!selection || !(await areSelfContained(unrun, undone)) || !(await mayOverlap(unrun))) return undefined;
  const tree = await takeBack(unrun, undone);
  const runs = await orSetupError(runSelection(context, checks, tree, selection, ON_NEW_CODE, { isTentative: true }));
  return runs instanceof SetupError ? undefined : { undone, tree, files: selection.files, runs };
}

/**
 * The candidate's results with these changes taken back, from a run of only the files that can differ. Undefined where
 * that cannot be done or is not green, so every objection comes from a whole run.
 */
export async function runSomeOldTests(comparison: Comparison, undone: TestChange[]): Promise<CheckRun[] | undefined> {
  const { context, checks, candidate, oldTestsAhead } = comparison;
  const selection = await selectDiffering(comparison, undone);
  if (!selection || !(await areSelfContained(comparison, undone))) return undefined;
  const { files } = selection;
  const ahead = isDeepStrictEqual(oldTestsAhead?.undone, undone) ? oldTestsAhead : undefined;
  const tree = ahead?.tree ?? (await takeBack(comparison, undone));
  const paths = undone.flatMap((change) => change.paths);
  const merge = (runs: CheckRun[] | SetupError): CheckRun[] | undefined =>
    runs instanceof SetupError || !holds(comparison, runs, files, paths)
      ? undefined
      : candidate.runs.map((whole, index) => replaceResults(whole, runs[index], files));
  const present = files.filter((file) => tree.files.has(file));
  if (present.length === 0) return merge([]);
  const hasRun = ahead && present.every((file) => ahead.files.includes(file));
  return (
    (hasRun ? merge(ahead.runs) : undefined) ??
    merge(await orSetupError(runSelection(context, checks, tree, selection, ON_NEW_CODE)))
  );
}
