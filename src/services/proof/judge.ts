import { SetupError } from '../../core/errors.ts';
import { failed, type Outcome, passed, type Rejected, rejected } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import { baselineOf, runAndCache } from './baseline.ts';
import { blame, describeChange } from './blame.ts';
import { listChanges } from './changes/diff.ts';
import { findTestChanges } from './changes/test-side.ts';
import { type Check, listChecks } from './check.ts';
import type { Comparison, Side } from './comparison.ts';
import type { CheckContext } from './context.ts';
import { checksOf } from './detect.ts';
import { listNames, toFindings } from './failures.ts';
import type { Loss } from './lost.ts';
import { OldTests } from './old-tests.ts';
import { findRedToGreen } from './red-to-green.ts';
import { rejectFailedChecks } from './refusal.ts';
import { orSetupError } from './run-checks.ts';
import { listNotChecked, summarise } from './summary.ts';
import { openTree, type Tree } from './tree.ts';

export interface Case {
  base: string;
  /** May be the base itself. */
  candidate: string;
  /** Demand a test that fails on the base's code and passes on the candidate's. */
  prove: boolean;
}

async function compare(context: CheckContext, checks: Check[], base: Side, candidate: Side): Promise<Comparison> {
  const changes =
    base.tree.digest === candidate.tree.digest
      ? []
      : await listChanges(context.root, base.tree.commit, candidate.tree.commit);
  const tests = [...base.runs, ...candidate.runs].flatMap((run) => run.inventory?.tests ?? []);
  const seen = new Set(tests.filter((test) => !test.inline).map((test) => test.file));
  const commands = checks.map((check) => check.run);
  const sides = {
    base: base.tree,
    candidate: candidate.tree,
    changes,
    commands,
    seen,
    globs: context.settings.testFiles,
  };
  return { context, checks, base, candidate, changes, seen, testChanges: await findTestChanges(sides) };
}

/** The remembered base may be from a day when the machine ran more tests, so it is run again before anyone is accused. */
async function confirmedLosses({ context, checks, base }: Comparison, oldTests: OldTests): Promise<Loss[]> {
  const lost = await oldTests.lostToCode(base.runs);
  if (lost.every((loss) => oldTests.wentWithItsFile(loss))) return lost;
  return oldTests.lostToCode(await runAndCache(context, checks, base.tree, 'the base'));
}

async function reviewTests(comparison: Comparison): Promise<Evidence['testChanges'] | Rejected> {
  const oldTests = new OldTests(comparison);
  const lost = await confirmedLosses(comparison, oldTests);
  const unaccounted = lost.filter((loss) => !oldTests.wentWithItsFile(loss));
  if (unaccounted.length > 0) {
    const message = `The changed code keeps tests from running: ${listNames(unaccounted.map(({ name }) => name))}`;
    return rejected('tampering', message, toFindings(unaccounted, comparison.candidate.tree.files));
  }
  const blamed = await blame(oldTests, comparison.seen);
  const sources = [...new Set(lost.map(({ file }) => file))].filter(
    (file) => !blamed.some((each) => each.file === file),
  );
  const what = 'Tests that were in this source file are gone:';
  return [
    ...blamed,
    ...sources.map((file) =>
      describeChange(
        file,
        what,
        lost.filter((loss) => loss.file === file),
      ),
    ),
  ];
}

async function gatherEvidence(comparison: Comparison, prove: boolean): Promise<Outcome<Evidence>> {
  const { base, candidate } = comparison;
  const testChanges = await reviewTests(comparison);
  if (!Array.isArray(testChanges)) return testChanges;
  const notChecked = candidate.runs.flatMap((run, index) => listNotChecked(run, base.runs[index]));
  const found = await findRedToGreen(comparison);
  if (found instanceof SetupError)
    notChecked.push("The new tests were not run on the base's code, because setup failed there.");
  const redToGreen = found instanceof SetupError ? [] : found;
  if (prove && redToGreen.length === 0) {
    const advice = { message: 'Add a test that fails without this change and passes with it.' };
    return rejected('unproven', "No test fails on the base's code and passes on the new code", [
      advice,
      ...testChanges,
      ...notChecked.map((message) => ({ message })),
    ]);
  }
  return passed({ checks: candidate.runs.map(summarise), redToGreen, testChanges, notChecked });
}

async function runBothSides(
  context: CheckContext,
  checks: Check[],
  base: Tree,
  candidate: Tree,
  isNew: boolean,
): Promise<[Side, Side] | Outcome<never>> {
  const isSame = base.digest === candidate.digest;
  const before = isNew || isSame ? [] : await orSetupError(baselineOf(context, checks, base));
  if (before instanceof SetupError) return failed('environment', before.message);
  const after = await orSetupError(runAndCache(context, checks, candidate, 'the new code'));
  if (!(after instanceof SetupError)) {
    return [
      { tree: base, runs: isSame ? after : before },
      { tree: candidate, runs: after },
    ];
  }
  if (isSame) return failed('environment', after.message);
  return rejected('check_failed', 'Setup fails on the new code', [{ message: after.message }]);
}

/** Judges a commit by running its checks and, as far as its diff makes necessary, by comparing them with the base's. */
export async function judge(context: CheckContext, { base, candidate, prove }: Case): Promise<Outcome<Evidence>> {
  const [baseTree, candidateTree] = await Promise.all([
    openTree(context.root, base),
    openTree(context.root, candidate),
  ]);
  const inherited = listChecks(context.settings.checks ?? (await checksOf(baseTree)));
  const isNew = inherited.length === 0 && !context.settings.checks;
  const checks = isNew ? listChecks(await checksOf(candidateTree)) : inherited;
  if (checks.length === 0) {
    const reason = 'The project has no check to run.';
    if (prove) return rejected('unproven', reason, [{ message: 'Add tests, and a command that runs them.' }]);
    return passed({ checks: [], redToGreen: [], testChanges: [], notChecked: [reason] });
  }
  const sides = await runBothSides(context, checks, baseTree, candidateTree, isNew);
  if (!Array.isArray(sides)) return sides;
  return rejectFailedChecks(context, ...sides) ?? gatherEvidence(await compare(context, checks, ...sides), prove);
}
