import type { SetupError } from '../../core/errors.ts';
import type { Change } from '../source/diff.ts';
import { type Edit, overlay } from '../source/overlay.ts';
import type { Tree } from '../source/tree.ts';
import type { TestChange } from './changes/test-side.ts';
import type { Check, CheckRun } from './check.ts';
import type { CheckContext } from './context.ts';
import { type CheckedTree, orSetupError, runChecks } from './run-checks.ts';

export interface Side {
  tree: Tree;
  /** One for each check, in order. A new project's base has none. */
  runs: CheckRun[];
  /** The runs are from before this proof began. */
  isCached?: boolean;
}

/** A green candidate beside its base. */
export interface Comparison {
  context: CheckContext;
  checks: Check[];
  base: Side;
  candidate: Side;
  changes: Change[];
  testChanges: TestChange[];
  /** Files in which a runner found tests. */
  seen: ReadonlySet<string>;
  /** The candidate's run of only its likeliest test files, if it had one. */
  firstRuns?: CheckRun[];
  /** A run of some old tests over the new code, made beside those. */
  oldTestsAhead?: { undone: TestChange[]; tree: CheckedTree; files: string[]; runs: CheckRun[] };
}

/** A comparison whose candidate has no runs yet. */
export type Unrun = Pick<Comparison, 'context' | 'checks' | 'changes' | 'base' | 'candidate'>;

/** Runs the checks on a mix of the two trees. Such a mix may not even set up, which is an answer like any other. */
export async function runOverlay(
  { context, checks }: Comparison,
  tree: Tree,
  edits: Edit[],
  what: string,
): Promise<CheckRun[] | SetupError> {
  return orSetupError(runChecks(context, checks, await overlay(context, tree, edits), what));
}
