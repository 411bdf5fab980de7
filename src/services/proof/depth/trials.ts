import { readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TimeoutError } from '../../../core/errors.ts';
import { type Check, type CheckRun, runCheck } from '../check.ts';
import type { Comparison } from '../comparison.ts';
import type { CheckLocation } from '../runners/location.ts';
import { type Verdict, verdictOf } from './verdict.ts';

/** A run counts as hung after this many times the candidate's own run, and this much more. */
const PATIENCE = { factor: 3, extraMs: 3000 };

/** Runs the tests on altered code in one checkout of the candidate, until the time is used up. */
export class Trials {
  readonly #comparison: Comparison;
  readonly #location: CheckLocation;
  readonly #checks: { check: Check; own: CheckRun }[];
  readonly #deadline: number;
  #modified = 0;

  constructor(comparison: Comparison, directory: string, budgetMs: number) {
    this.#comparison = comparison;
    this.#location = { directory: realpathSync(directory), files: comparison.candidate.tree.files };
    this.#checks = testingChecks(comparison);
    this.#deadline = performance.now() + budgetMs;
  }

  #write(path: string, content: string | Buffer): void {
    const file = join(this.#location.directory, path);
    writeFileSync(file, content);
    // Python takes two versions of one size from the same second for the same.
    this.#modified = Math.max(Date.now() / 1000, path.endsWith('.py') ? this.#modified + 1 : 0);
    utimesSync(file, this.#modified, this.#modified);
  }

  async #runCheck(check: Check, own: CheckRun, reservedMs: number): Promise<Verdict> {
    const { context } = this.#comparison;
    const patience = (own.milliseconds ?? 0) * PATIENCE.factor + PATIENCE.extraMs;
    const left = this.#deadline - reservedMs - performance.now();
    if (left <= 0) return 'late';
    const signal = AbortSignal.timeout(Math.ceil(Math.min(patience, left)));
    const trial = { ...context, run: (job: Parameters<typeof context.run>[0]) => context.runTrial({ ...job, signal }) };
    try {
      const run = await runCheck(trial, { ...check, reruns: 0 }, this.#location, { stopsAtFailure: true });
      if (!signal.aborted) return verdictOf(run, own, context.settings.knownFailures);
    } catch (error) {
      // What a runner wrote until it was ended may be unreadable.
      if (!(error instanceof TimeoutError) && !(signal.aborted && error instanceof SyntaxError)) throw error;
    }
    return patience < left ? 'hung' : 'late';
  }

  /** Gives files these texts for one run. `reservedMs` is kept for a later one. */
  async run(what: string, texts: Map<string, string>, reservedMs = 0): Promise<Verdict> {
    const { context } = this.#comparison;
    const originals = [...texts.keys()].map(
      (path) => [path, readFileSync(join(this.#location.directory, path))] as const,
    );
    context.activity(what);
    const work = async (): Promise<Verdict> => {
      try {
        for (const [path, text] of texts) this.#write(path, text);
        for (const { check, own } of this.#checks) {
          const verdict = await this.#runCheck(check, own, reservedMs);
          if (verdict !== 'passed') return verdict;
        }
        return 'passed';
      } finally {
        for (const [path, content] of originals) this.#write(path, content);
      }
    };
    return (await context.inTurn(work, false)).result;
  }
}

/** Leaves out linters, where it is known which checks run tests. A check before one of those may be its build. */
function testingChecks({ checks, candidate }: Comparison): { check: Check; own: CheckRun }[] {
  const all = checks.flatMap((check, index) => candidate.runs.slice(index, index + 1).map((own) => ({ check, own })));
  const hasTests = ({ own }: { own: CheckRun }): boolean => Boolean(own.inventory?.tests.length);
  const isLinter = ({ name, run }: Check): boolean =>
    /lint|format|fmt|style|prettier|biome|ruff|flake8|black|mypy|pyright|clippy|\bvet\b|type-?check|^types\b|noEmit/i.test(
      `${name} ${run}`,
    );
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
