import { listNames } from '../../base/text/names.ts';
import { mapPassed, type Outcome, type Rejected, rejected } from '../../core/outcome.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import { checksOf } from '../../services/ecosystems/detect.ts';
import { baselineOf } from '../../services/proof/baseline.ts';
import { type Check, type CheckRun, listChecks } from '../../services/proof/check.ts';
import { type CheckFailure, failuresOf, toFindings } from '../../services/proof/failures.ts';
import { findLosses } from '../../services/proof/lost.ts';
import { openTree } from '../../services/source/tree.ts';
import { fields, git } from '../../services/workspace/git.ts';
import type { StepContext } from '../../steps/context.ts';
import type { Recheck } from '../../steps/merge-request.ts';
import { recheckAlone } from '../../steps/recheck.ts';
import { Step } from '../../steps/step.ts';

type Change = Pick<Recheck, 'base' | 'candidate'>;

/** One check on both trees. */
interface Pair {
  check: Check;
  before: CheckRun;
  after: CheckRun;
  /** The candidate's failures that the base has too. */
  old: CheckFailure[];
  fresh: CheckFailure[];
}

/** The proof has just run both trees, so their results come from its cache. */
async function pairRuns(context: StepContext, signal: AbortSignal, { base, candidate }: Change): Promise<Pair[]> {
  const { repository, config } = context;
  const [baseTree, candidateTree] = await Promise.all([
    openTree(repository.root, base),
    openTree(repository.root, candidate),
  ]);
  const checks = listChecks(config.checks ?? (await checksOf(baseTree)));
  const step = new Step(context, 'old-failures', 'tester', signal);
  try {
    const { runs: baseRuns } = await baselineOf(step.checkContext, checks, baseTree);
    const { runs: candidateRuns } = await baselineOf(step.checkContext, checks, candidateTree);
    return checks.flatMap((check, index) => {
      const [before, after] = [baseRuns[index], candidateRuns[index]];
      if (!before || !after) return [];
      const idOf = ({ cause, file, name }: CheckFailure): string => JSON.stringify([cause, file, name]);
      const wasRed = new Set(failuresOf(before, config.knownFailures).map(idOf));
      const now = failuresOf(after, config.knownFailures, before);
      const old = now.filter((failure) => wasRed.has(idOf(failure)));
      return { check, before, after, old, fresh: now.filter((failure) => !old.includes(failure)) };
    });
  } finally {
    step.close();
  }
}

function reject(kind: Rejected['kind'], what: string, entries: Omit<CheckFailure, 'cause'>[]): Rejected | undefined {
  if (entries.length === 0) return undefined;
  const findings = toFindings(entries, new Set(entries.map(({ file }) => file).filter(Boolean)));
  return rejected(kind, `${what}: ${listNames(entries.map(({ name }) => name))}`, findings);
}

async function rejectLosses(root: string, { base, candidate }: Change, pairs: Pair[]): Promise<Rejected | undefined> {
  const edited = fields(await git(root, ['diff', '--name-only', '--no-renames', '-z', base, candidate]));
  const context = {
    moves: new Map(),
    isEdited: ({ file }: { file: string }) => edited.includes(file),
    existed: () => false,
  };
  const lost = pairs.flatMap(({ before, after }) => findLosses(before.inventory, after.inventory, context));
  return reject('tampering', 'These tests no longer run', lost);
}

/**
 * The proof, except that what fails on both trees holds nobody. A test that was red and is now green or skipped has
 * no such excuse, so the proof still finds out whether the code or the test was changed.
 */
export async function recheckExcusingOldFailures(
  context: StepContext,
  signal: AbortSignal,
  change: Change,
): Promise<Outcome<Evidence>> {
  const outcome = await recheckAlone(context, signal, {
    ...change,
    approvals: [],
    allowsNoChecks: true,
    withDepth: true,
  });
  if (outcome.outcome !== 'rejected' || outcome.kind !== 'check_failed' || !outcome.baseIsRed) return outcome;
  const pairs = await pairRuns(context, signal, change);
  // `knownFailures` can only name tests. A check that is red for another reason is compared here, and left out below.
  const stuck = pairs.filter(({ old }) => old.some(({ cause }) => cause !== 'test'));
  const refusal =
    reject(
      'check_failed',
      'These fail now, and did not before',
      pairs.flatMap(({ fresh }) => fresh),
    ) ?? (await rejectLosses(context.repository.root, change, stuck));
  if (refusal) return refusal;
  const rest = pairs.filter((pair) => !stuck.includes(pair));
  const known = context.config.knownFailures;
  const tests = rest
    .flatMap(({ old }) => old.map(({ file, name }) => `${file}::${name}`))
    .filter((test) => !known.includes(test));
  if (stuck.length + tests.length === 0) return outcome;
  const checks = Object.fromEntries(rest.map(({ check: { name, ...settings } }) => [name, settings]));
  const config = { ...context.config, checks, knownFailures: [...known, ...tests] };
  // A runner that stopped at its first failure may now show further old ones.
  const excused = await recheckExcusingOldFailures({ ...context, config }, signal, change);
  const left = stuck.map(({ check }) => `The check "${check.name}" failed before too, so it proves nothing.`);
  return mapPassed(excused, (evidence) => ({
    ...evidence,
    notChecked: [...(rest.length > 0 ? evidence.notChecked : []), ...left],
  }));
}
