import { listNames } from '../../base/text/names.ts';
import { SetupError } from '../../core/errors.ts';
import { type Outcome, passed, type Rejected, rejected } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import { checksOf } from '../ecosystems/detect.ts';
import { describeUnreached } from '../ecosystems/unreached.ts';
import { type Change, listChanges } from '../source/diff.ts';
import { openTree, type Tree } from '../source/tree.ts';
import { runAndCache } from './baseline.ts';
import { blame, describeChange, namesOf } from './blame.ts';
import { findGateChanges } from './changes/gates.ts';
import { findTestChanges } from './changes/test-side.ts';
import { listChecks } from './check.ts';
import type { Comparison } from './comparison.ts';
import type { CheckContext } from './context.ts';
import { findChangedCode } from './depth/changed-code.ts';
import { Trace } from './depth/lines/trace.ts';
import { type Depth, measureDepth, summariseDepth } from './depth/measure.ts';
import { findEditedTests } from './edited-tests.ts';
import { toFindings } from './failures.ts';
import { wasGenerated } from './generated.ts';
import type { Loss } from './lost.ts';
import { OldTests } from './old-tests.ts';
import { findRedToGreen } from './red-to-green.ts';
import { runSides } from './sides.ts';
import { describeSkippedNewTests } from './skipped-tests.ts';
import { listNotChecked, summarise } from './summary.ts';

export interface Case {
  base: string;
  /** May be the base itself. */
  candidate: string;
  /** Demand a test that fails on the base's code and passes on the candidate's. */
  prove: boolean;
  /** For a receipt from before hive.yaml, phases' scripts and the helpers of tests needed approval. */
  onlyTestFilesNeedApproval?: boolean;
  /** Only the verdict is wanted, so neither lines nor mutants are measured. */
  verdictOnly?: boolean;
  /** Ends when the checks on the base, which are under way elsewhere, are in the cache. */
  survey?: Promise<void>;
}

async function compare(given: Omit<Comparison, 'testChanges' | 'seen'>, withHelpers: boolean): Promise<Comparison> {
  const { context, checks, base, candidate, changes } = given;
  const tests = [...base.runs, ...candidate.runs].flatMap((run) => run.inventory?.tests ?? []);
  const seen = new Set(tests.filter((test) => !test.inline).map((test) => test.file));
  const commands = checks.map((check) => check.run);
  const sides = {
    root: context.root,
    withHelpers,
    base: base.tree,
    candidate: candidate.tree,
    changes,
    commands,
    seen,
    globs: context.settings.testFiles,
  };
  return { ...given, seen, testChanges: await findTestChanges(sides) };
}

/** The cached base may be from a day when the machine ran more tests, so a loss counts only against a new run of it. */
async function confirmedLosses({ context, checks, base }: Comparison, oldTests: OldTests): Promise<Loss[]> {
  const lost = await oldTests.lostToCode(base.runs);
  if (lost.every((loss) => oldTests.wentWithItsFile(loss))) return lost;
  return oldTests.lostToCode(await runAndCache(context, checks, base.tree, 'the base'));
}

async function reviewTests(comparison: Comparison): Promise<Evidence['testChanges'] | Rejected> {
  const oldTests = new OldTests(comparison);
  const lost = await confirmedLosses(comparison, oldTests);
  const generated = await Promise.all(lost.map((loss) => wasGenerated(comparison, loss)));
  const unaccounted = lost.filter((loss, index) => !oldTests.wentWithItsFile(loss) && !generated[index]);
  if (unaccounted.length > 0) {
    const message = `The changed code keeps tests from running: ${listNames(unaccounted.map(({ name }) => name))}`;
    return rejected('tampering', message, toFindings(unaccounted, comparison.candidate.tree.files));
  }
  const blamed = await blame(oldTests, comparison);
  const files = [...new Set(lost.map(({ file }) => file))];
  const gone = files.map((file) => {
    const own = lost.filter((loss) => loss.file === file);
    const what = own.some(({ inline }) => inline)
      ? 'Tests that were in this source file are gone:'
      : 'Tests that this file makes from the code are gone:';
    return describeChange(file, what, own, namesOf(comparison, file, own));
  });
  const merged = blamed.map((change) => {
    const also = gone.find(({ file }) => file === change.file);
    if (!also) return change;
    const tests = [...new Set([...(change.tests ?? []), ...(also.tests ?? [])])].sort();
    return { ...change, message: `${change.message}\n${also.message}`, tests };
  });
  return [...merged, ...gone.filter(({ file }) => !blamed.some((change) => change.file === file))];
}

async function gatherEvidence(comparison: Comparison, prove: boolean): Promise<Outcome<Evidence>> {
  const { base, candidate } = comparison;
  const testChanges = await reviewTests(comparison);
  if (!Array.isArray(testChanges)) return testChanges;
  const notChecked = candidate.runs.flatMap((run, index) => listNotChecked(run, base.runs[index]));
  notChecked.push(...describeSkippedNewTests(comparison));
  const found = await findRedToGreen(comparison, prove);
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
  const editedTests = await findEditedTests(comparison);
  return passed({ checks: candidate.runs.map(summarise), redToGreen, testChanges, editedTests, notChecked });
}

function judgeUnchecked(prove: boolean, depth: Partial<Depth>): Outcome<Evidence> {
  const reason = 'The project has no check to run.';
  if (prove) return rejected('unproven', reason, [{ message: 'Add tests, and a command that runs them.' }]);
  return passed({ ...depth, checks: [], redToGreen: [], testChanges: [], notChecked: [reason] });
}

async function judgeByChecks(
  context: CheckContext,
  base: Tree,
  candidate: Tree,
  changes: Change[],
  { prove, onlyTestFilesNeedApproval, verdictOnly, survey }: Case,
): Promise<Outcome<Evidence>> {
  const inherited = listChecks(context.settings.checks ?? (await checksOf(base)));
  const isNew = inherited.length === 0 && !context.settings.checks;
  const checks = isNew ? listChecks(await checksOf(candidate)) : inherited;
  const unrun = { context, checks, changes, base: { tree: base, runs: [] }, candidate: { tree: candidate, runs: [] } };
  const { testChanges } = await compare(unrun, true);
  const code = await findChangedCode(context, verdictOnly ? [] : changes, testChanges);
  if (checks.length === 0) return judgeUnchecked(prove, verdictOnly ? {} : summariseDepth(code));
  const trace = new Trace(code.files, context.scratch);
  const sides = await runSides(unrun, { isNew, failsEarly: !verdictOnly, survey, trace, testChanges });
  if ('outcome' in sides) return sides;
  const comparison = await compare({ ...unrun, ...sides }, !onlyTestFilesNeedApproval);
  const outcome = await gatherEvidence(comparison, prove);
  if (outcome.outcome !== 'passed') return outcome;
  const depth = verdictOnly ? { notChecked: [] } : await measureDepth(comparison, code, trace);
  const changed = changes.flatMap(({ after }) => after?.path ?? []);
  const unreached = context.settings.checks ? [] : await describeUnreached(isNew ? candidate : base, changed);
  const notChecked = [...outcome.value.notChecked, ...unreached, ...depth.notChecked];
  return passed({ ...outcome.value, ...depth, notChecked });
}

/** A file that is both a gate and a test is listed once, as a gate, since that needs approval as a whole. */
function withGates(testChanges: Evidence['testChanges'], gates: Evidence['testChanges']): Evidence['testChanges'] {
  const merged = gates.map(({ file, message }) => {
    const others = testChanges.filter((change) => change.file === file);
    return { file, message: [message, ...others.map((change) => change.message)].join('\n') };
  });
  return [...testChanges.filter(({ file }) => !gates.some((gate) => gate.file === file)), ...merged];
}

/** Judges a commit by running its checks and, as far as its diff makes necessary, by comparing them with the base's. */
export async function judge(context: CheckContext, what: Case): Promise<Outcome<Evidence>> {
  const { root, phaseCommands } = context;
  const [base, candidate] = await Promise.all([openTree(root, what.base), openTree(root, what.candidate)]);
  const changes = base.digest === candidate.digest ? [] : await listChanges(root, base.commit, candidate.commit);
  const outcome = await judgeByChecks(context, base, candidate, changes, what);
  if (outcome.outcome !== 'passed' || what.onlyTestFilesNeedApproval) return outcome;
  const gates = await findGateChanges(base, candidate, changes, phaseCommands);
  return passed({ ...outcome.value, testChanges: withGates(outcome.value.testChanges, gates) });
}
