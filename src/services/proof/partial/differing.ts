// Decides which test files a comparison has to run.

import { posix } from 'node:path';
import { type Mention, mentionsOf } from '../changes/mentions.ts';
import type { TestChange } from '../changes/test-side.ts';
import type { CheckRun } from '../check.ts';
import type { Unrun } from '../comparison.ts';
import { isWorthSelecting, type Selection, testFilesOf } from './run.ts';

const SCRIPT_ENDING = /\.[cm]?[jt]sx?$/;

function loads({ file, line }: Mention, path: string): boolean {
  if (file === path) return false;
  if (path.endsWith('.py')) return file.endsWith('.py');
  if (path.endsWith('.rs')) return /(^|\/)tests\//.test(file) && /\bmod\b|include|#\[path/.test(line);
  const module = path.replace(SCRIPT_ENDING, '');
  const names = [...line.matchAll(/["']([^"']+)["']/g)].map(([, name = '']) => name.replace(SCRIPT_ENDING, ''));
  const isIt = (name: string): boolean =>
    name.startsWith('.')
      ? posix.join(posix.dirname(file), name) === module
      : name.endsWith(module.split('/').slice(-2).join('/'));
  return SCRIPT_ENDING.test(file) && names.some(isIt);
}

/** A test file that another file loads is a helper too. */
async function isLoadedElsewhere({ context, base, candidate }: Unrun, path: string): Promise<boolean> {
  const trees = [base.tree, candidate.tree].filter(({ files }) => files.has(path));
  const mentions = await Promise.all(trees.map((tree) => mentionsOf(context.root, tree, posix.parse(path).name)));
  return mentions.flat().some((mention) => loads(mention, path));
}

function resultsByFile(runs: CheckRun[]): Map<string, string[]> {
  const results = new Map<string, string[]>();
  function add(file: string, result: string): void {
    if (!results.has(file)) results.set(file, []);
    results.get(file)?.push(result);
  }
  for (const { name: check, inventory } of runs) {
    for (const { file, name, status } of inventory?.tests ?? []) add(file, `${check} ${status} ${name}`);
    for (const { file } of [...(inventory?.broken ?? []), ...(inventory?.cutShort ?? [])]) add(file, check);
  }
  return results;
}

function filesWithOtherResults({ base, candidate }: Unrun): string[] {
  const [before, after] = [resultsByFile(base.runs), resultsByFile(candidate.runs)];
  const differs = (file: string): boolean => before.get(file)?.sort().join('\0') !== after.get(file)?.sort().join('\0');
  return [...before.keys(), ...after.keys()].filter(differs);
}

/**
 * The files of these changes, and those whose results on the two sides differ. Undefined where the comparison must run
 * whole, as when a change is not simply to a file of tests.
 */
export async function selectDiffering(comparison: Unrun, changes: TestChange[]): Promise<Selection | undefined> {
  const { base, candidate } = comparison;
  if (base.runs.length === 0 || base.runs.some((run) => run.machineFault)) return undefined;
  const withTests = testFilesOf([...base.runs, ...candidate.runs]);
  const paths = changes.flatMap((change) => change.paths);
  if (changes.some(({ role }) => role !== 'test') || !paths.every((path) => withTests.has(path))) return undefined;
  const selection = { files: [...new Set([...paths, ...filesWithOtherResults(comparison)])], whole: candidate.runs };
  if (!isWorthSelecting(selection)) return undefined;
  for (const path of paths) if (await isLoadedElsewhere(comparison, path)) return undefined;
  return selection;
}
