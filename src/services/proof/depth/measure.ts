import { listNames } from '../../../base/text/names.ts';
import { SetupError } from '../../../core/errors.ts';
import type { Evidence, LineCoverage, MutantResults } from '../../../core/schemas/evidence.ts';
import type { Comparison } from '../comparison.ts';
import { orSetupError } from '../run-checks.ts';
import { type ChangedCode, type CodeFile, withoutTests } from './changed-code.ts';
import { hasRun, type Reach, readTrace, runMarked } from './lines/read-lines.ts';
import type { Trace } from './lines/trace.ts';
import { listMutants } from './mutants/choose.ts';
import { leastBudgetMs, tryMutants } from './mutants/try.ts';
import { nearestTests } from './nearest-tests.ts';
import { Trials, trialMs } from './trials.ts';

export type Depth = Required<Pick<Evidence, 'lines' | 'mutants' | 'strength' | 'notChecked'>>;

function isMeasured({ lines }: CodeFile, reach: Reach): boolean {
  return lines.some((line) => hasRun(line, reach) !== undefined);
}

function strengthOf(
  files: CodeFile[],
  reach: Reach,
  lines: LineCoverage | null,
  mutants: MutantResults | null,
): Depth['strength'] {
  const survived = mutants?.survived.length ?? 0;
  const ran = (mutants?.tried ?? 0) > survived || files.some((file) => file.lines.some((line) => hasRun(line, reach)));
  if (lines?.notRun.length) return ran ? 'partial' : 'untested';
  if (survived > 0) return 'partial';
  return ran ? 'strong' : 'unknown';
}

/** Sums up what is known of the changed code. Without a run, `reach` is empty. */
export function summariseDepth(
  code: ChangedCode,
  reach: Reach = new Map(),
  mutants: MutantResults | null = null,
): Depth {
  const { files, unread, shrunk } = code;
  if (files.length + unread.length === 0) {
    const strength = shrunk.length > 0 ? 'unknown' : 'no_code';
    return { lines: { changed: 0, notRun: [] }, mutants, strength, notChecked: [] };
  }
  const open = files.filter((file) => file.statements.length > 0 && !isMeasured(file, reach));
  const counted = files.filter((file) => !open.includes(file));
  const notRun = counted.flatMap(({ path: file, lines }) =>
    lines.filter((line) => hasRun(line, reach) === false).map(({ line }) => ({ file, line })),
  );
  const changed = counted.reduce((sum, file) => sum + file.lines.length, 0);
  const lines = files.some((file) => isMeasured(file, reach)) ? { changed, notRun } : null;
  const missed = [...open.map(({ path }) => path), ...unread];
  const notChecked = lines && missed.length > 0 ? [`Hive could not see which lines of ${listNames(missed)} ran.`] : [];
  return { lines, mutants, strength: strengthOf(files, reach, lines, mutants), notChecked };
}

function describeUntried(count: number, neededMs: number): string {
  const seconds = Math.ceil(neededMs / 1000);
  return `No mutant was tried (${count} found). With these tests, the first needs a limits.mutationTime over ${seconds}s.`;
}

/** Measures how well the tests of a green candidate hold its changed code. */
export async function measureDepth(comparison: Comparison, changed: ChangedCode, trace: Trace): Promise<Depth> {
  const { context, candidate, testChanges } = comparison;
  const code = withoutTests(changed, testChanges);
  const { reach, doubtful, reachedBy } = await readTrace(comparison, code.files, trace.facts);
  const { limit, budgetMs: budget } = context.mutation;
  const once = trialMs(comparison);
  const findMutants = async (): ReturnType<typeof listMutants> => (limit > 0 ? listMutants(code.files, reach) : []);
  const summarise = async (mutants: MutantResults | null): Promise<Depth> => {
    const depth = summariseDepth(code, reach, mutants);
    const needed = leastBudgetMs(once ?? 0);
    const untried = !mutants && needed > budget ? (await findMutants()).length : 0;
    if (untried > 0) depth.notChecked.push(describeUntried(untried, needed));
    return depth;
  };
  if (once === undefined || once > budget || (doubtful.length === 0 && (await findMutants()).length === 0))
    return summarise(null);
  const mutants = await orSetupError(
    context.withCheckout(candidate.tree.commit, async (directory) => {
      const trials = new Trials(comparison, directory, budget);
      const near = nearestTests(comparison, code.files, reachedBy);
      if (doubtful.length > 0) await runMarked(comparison, trials, doubtful, reach, near);
      const found = await findMutants();
      const passAlone =
        near && found.length > 0 && (await trials.run('the nearest tests', new Map(), 0, near)) === 'passed';
      return tryMutants(trials, { mutants: found, limit, trialMs: once, nearest: passAlone ? near : undefined });
    }),
  );
  return summarise(mutants instanceof SetupError ? null : mutants);
}
