import { identityOf, type TestResult } from '../ecosystems/inventory.ts';
import type { Tree } from '../source/tree.ts';
import { bodiesOf, partsOf } from './changes/test-body.ts';
import type { Comparison, Side } from './comparison.ts';
import type { Loss } from './lost.ts';

/** What may keep the statements after it from running. */
const WAY_OUT = /\breturn\b|\/\*|"""|'''/;

function testsOf({ runs }: Side): TestResult[] {
  return runs.flatMap((run) => run.inventory?.tests ?? []);
}

/** Looks only in changed files. Go names a test's package in place of its file. */
async function bodiesIn({ testChanges }: Comparison, tree: Tree, { file, title }: TestResult): Promise<string[]> {
  const changed = [...new Set(testChanges.flatMap(({ paths }) => paths))];
  const sources = changed.filter((path) => (tree.files.has(file) ? path === file : path.endsWith('_test.go')));
  const texts = await Promise.all(sources.map((path) => tree.read(path)));
  return texts.flatMap((text) => bodiesOf(text, title));
}

function countHolders(bodies: string[], part: string): number {
  return bodies.filter((body) => body.includes(part) && !WAY_OUT.test(body.slice(0, body.indexOf(part)))).length;
}

/** Whether a lost test's body stands unchanged in a test that passes now, and that did not hold it before. */
export async function wasRetitled(comparison: Comparison, loss: Loss): Promise<boolean> {
  const { base, candidate } = comparison;
  const old = testsOf(base).find((test) => identityOf(test) === identityOf(loss));
  const now = testsOf(candidate);
  const skipped = new Set(now.filter(({ status }) => status === 'skipped').map(({ title }) => title));
  if (!old || skipped.has(old.title)) return false;
  const missing = new Set(await bodiesIn(comparison, base.tree, old));
  if (missing.size === 0) return false;
  const isSameCase = ({ title }: TestResult): boolean => partsOf(title).rest === partsOf(old.title).rest;
  for (const test of now.filter((each) => each.status === 'passed' && !skipped.has(each.title) && isSameCase(each))) {
    const bodies = await bodiesIn(comparison, candidate.tree, test);
    for (const part of [...missing].filter((each) => countHolders(bodies, each) > 0)) {
      if (countHolders(bodies, part) > countHolders(await bodiesIn(comparison, base.tree, test), part))
        missing.delete(part);
    }
    if (missing.size === 0) return true;
  }
  return false;
}
