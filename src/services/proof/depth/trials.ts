import { realpathSync } from 'node:fs';
import { TimeoutError } from '../../../core/errors.ts';
import type { CheckLocation } from '../../ecosystems/location.ts';
import { type Check, type CheckRun, runCheck } from '../check.ts';
import type { Comparison } from '../comparison.ts';
import type { CheckContext } from '../context.ts';
import { isLinter } from '../linters.ts';
import { withAltered } from './altered.ts';
import { type Verdict, verdictOf, verdictOfPart } from './verdict.ts';

/** A run counts as hung after this many times the candidate's own run, and this much more. */
const PATIENCE = { factor: 3, extraMs: 3000 };

interface TestingCheck {
  check: Check;
  /** The candidate's own run of it. */
  own: CheckRun;
}

/** Runs the tests on altered code in one checkout of the candidate, until the time is used up. */
export class Trials {
  readonly #comparison: Comparison;
  readonly #location: CheckLocation;
  readonly #checks: TestingCheck[];
  readonly #deadline: number;

  constructor(comparison: Comparison, directory: string, budgetMs: number) {
    this.#comparison = comparison;
    this.#location = { directory: realpathSync(directory), files: comparison.candidate.tree.files };
    this.#checks = testingChecks(comparison);
    this.#deadline = performance.now() + budgetMs;
  }

  async #runCheck({ check, own }: TestingCheck, reservedMs: number, onlyFiles?: string[]): Promise<Verdict> {
    const { context } = this.#comparison;
    const patience = (own.milliseconds ?? 0) * PATIENCE.factor + PATIENCE.extraMs;
    const left = this.#deadline - reservedMs - performance.now();
    if (left <= 0) return 'late';
    const signal = AbortSignal.timeout(Math.ceil(Math.min(patience, left)));
    const trial: CheckContext = { ...context, run: (job) => context.runTrial({ ...job, signal }) };
    try {
      const run = await runCheck(trial, { ...check, reruns: 0 }, this.#location, { stopsAtFailure: true, onlyFiles });
      const { knownFailures } = context.settings;
      if (!signal.aborted) return onlyFiles ? verdictOfPart(run, knownFailures) : verdictOf(run, own, knownFailures);
    } catch (error) {
      // What a runner wrote until it was ended may be unreadable.
      if (!(error instanceof TimeoutError) && !signal.aborted) throw error;
      if (!signal.aborted) return 'hung';
    }
    return patience < left ? 'hung' : 'late';
  }

  /**
   * Gives files these texts for one run. `reservedMs` is kept for a later one. With `onlyFiles`, runners that can
   * leave out all other test files, and `passed` says only that no test failed.
   */
  async run(what: string, texts: Map<string, string>, reservedMs = 0, onlyFiles?: string[]): Promise<Verdict> {
    const { context } = this.#comparison;
    context.activity(what);
    const runAll = async (): Promise<Verdict> => {
      for (const each of this.#checks) {
        const verdict = await this.#runCheck(each, reservedMs, onlyFiles);
        if (verdict !== 'passed') return verdict;
      }
      return 'passed';
    };
    const runAltered = (): Promise<Verdict | undefined> =>
      context.timed('mutants and marked lines', () => withAltered(this.#location.directory, texts, runAll));
    const { result } = await context.inTurn(runAltered, false);
    return result ?? 'late';
  }
}

/** Leaves out linters, where it is known which checks run tests. A check before one of those may be its build. */
function testingChecks({ checks, candidate }: Comparison): TestingCheck[] {
  const all = checks.flatMap((check, index) => candidate.runs.slice(index, index + 1).map((own) => ({ check, own })));
  const hasTests = ({ own }: { own: CheckRun }): boolean => Boolean(own.inventory?.tests.length);
  return all.filter((each) => hasTests(each) || !isLinter(each.check));
}

/** How long one trial is likely to take. Undefined where no check may run tests. */
export function trialMs(comparison: Comparison): number | undefined {
  const checks = testingChecks(comparison);
  return checks.length > 0 ? checks.reduce((sum, { own }) => sum + (own.milliseconds ?? 0), 0) : undefined;
}

/** Whether the tests run a file as it is in the checkout, and not only a copy that `setup` has built from it. */
export async function isLive(trials: Trials, path: string): Promise<boolean> {
  const verdict = await trials.run(`the tests without ${path}`, new Map([[path, ') not code (\n']]));
  return verdict === 'failed' || verdict === 'refused';
}
