// Runs of only some test files.

import type { Check, CheckRun } from '../check.ts';
import type { CheckContext } from '../context.ts';
import { isLinter } from '../linters.ts';
import { type CheckedTree, type RunsOptions, runChecks } from '../run-checks.ts';

/** With fewer test files, a run of some saves too little to pay for itself. */
const FEWEST_FILES = 4;
/** The files that a runner can take alone. Go's own cache passes over packages that a change cannot affect. */
export const SELECTABLE = /\.([cm]?[jt]sx?|py)$|(^|\/)tests\/[\w-]+\.rs$/;

export interface Selection {
  files: string[];
  /** A whole run of the checks, which tells what each of them does. */
  whole: CheckRun[];
}

export function testFilesOf(runs: CheckRun[]): Set<string> {
  const entries = runs.flatMap(({ inventory }) => (inventory ? [...inventory.tests, ...inventory.broken] : []));
  return new Set(entries.map(({ file }) => file));
}

/** Whether the runners can take just these files, and they are at most half of the suite. */
export function isWorthSelecting({ files, whole }: Selection): boolean {
  const { size } = testFilesOf(whole);
  return (
    size >= FEWEST_FILES &&
    files.length <= size / 2 &&
    files.every((file) => SELECTABLE.test(file)) &&
    whole.every((run) => run.selectsFiles || !run.inventory?.tests.length)
  );
}

function restrict(run: CheckRun, files: string[]): CheckRun {
  if (!run.inventory) return run;
  const { tests, broken, cutShort } = run.inventory;
  const isSelected = ({ file }: { file: string }): boolean => file === '' || files.includes(file);
  const inventory = {
    tests: tests.filter((test) => isSelected(test) || test.status === 'failed'),
    broken: broken.filter(isSelected),
    cutShort: cutShort.filter(isSelected),
  };
  return { ...run, inventory };
}

/**
 * One run for each check. A linter is left out, and keeps its result from the whole run. A runner's exit code means
 * little here, since it may have missed a coverage threshold or found none of the files.
 */
export async function runSelection(
  context: CheckContext,
  checks: Check[],
  tree: CheckedTree,
  { files, whole }: Selection,
  what: string,
  options?: Omit<RunsOptions, 'onlyFiles'>,
): Promise<CheckRun[]> {
  const needed = checks.filter((check, index) => whole[index]?.inventory?.tests.length || !isLinter(check));
  const onlyFiles = files.filter((file) => tree.files.has(file));
  const runs = await runChecks(context, needed, tree, `${what}, some test files`, { ...options, onlyFiles });
  return whole.map((kept) => {
    const run = runs.find(({ name }) => name === kept.name);
    return run ? restrict(run, files) : kept;
  });
}
