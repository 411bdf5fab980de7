// Performs experiments. Nothing else in the proof starts a check, or knows of caches, turns and confinement.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { whyNotConfinable } from '../../../base/process/confine/index.ts';
import { listNames } from '../../../base/text/names.ts';
import { SetupError } from '../../../core/errors.ts';
import { findMissing } from '../../checkouts/missing.ts';
import type { CheckLocation } from '../../ecosystems/location.ts';
import { applySplices } from '../../source/language.ts';
import { overlay } from '../../source/overlay.ts';
import type { Check } from '../checks.ts';
import type { CheckContext } from '../context.ts';
import {
  type CheckRun,
  type Experiment,
  type Judging,
  keyOfExperiment,
  type Observation,
  runOf,
} from '../experiment.ts';
import { type CheckFailure, failuresIn, isCollision, passesIn } from '../judge/failures.ts';
import type { Policy } from '../policy.ts';
import type { CodeFile } from '../survey/changed-code.ts';
import type { Trees } from '../survey/survey.ts';
import { withAltered } from './altered.ts';
import type { Memory } from './memory.ts';
import { withProgress } from './progress.ts';
import { withReruns } from './reruns.ts';
import { type CheckJob, runCheck } from './run-check.ts';
import { startTrace, withMarks } from './trace.ts';

/** New tests may hang on the old code. That is not worth the step's whole time. */
const PATIENCE = { factor: 5, leastMs: 30_000 };

/** What the experiments of one proof are about. */
export interface Subject {
  trees: Trees;
  checks: Check[];
  code: CodeFile[];
  policy: Policy;
  memory: Memory;
}

/** Gives `judging` each observation that it asks for. */
export async function conduct<Result>(judging: Judging<Result>, lab: Pick<Lab, 'observe'>): Promise<Result> {
  let step = judging.next({ runs: [] });
  while (!step.done) step = judging.next(await lab.observe(step.value));
  return step.value;
}

/** A runner may report the files that it left out as passed. A package without tests is built all the same. */
function restrict(run: CheckRun, files: string[] | undefined, { files: all }: CheckLocation): CheckRun {
  if (!run.inventory || !files) return run;
  const { tests, broken, cutShort } = run.inventory;
  const isSelected = ({ file }: { file: string }): boolean => file === '' || files.includes(file);
  const kept = tests.filter((test) => isSelected(test) || test.status === 'failed');
  return {
    ...run,
    inventory: {
      tests: kept,
      broken: broken.filter((each) => isSelected(each) || !all.has(each.file)),
      cutShort: cutShort.filter(isSelected),
    },
  };
}

export class Lab {
  readonly #context: CheckContext;
  readonly #subject: Subject;
  readonly #observed = new Map<string, Observation>();

  constructor(context: CheckContext, subject: Subject) {
    this.#context = context;
    this.#subject = subject;
  }

  async #alteredTexts({ marks, confined }: Experiment, factsFolder: string): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    for (const file of this.#subject.code) {
      const splices = confined?.alter?.[file.path];
      if (splices) texts.set(file.path, applySplices(file.text, splices));
      if (marks?.files.includes(file.path)) texts.set(file.path, await withMarks(file, file[marks.on], factsFolder));
    }
    return texts;
  }

  #limitsOf({ side, overlay, confined }: Experiment, { name }: Check): Pick<CheckJob, 'patienceMs' | 'base'> {
    const runs = [...this.#observed.values()].flatMap((seen) => runOf(seen, name) ?? []);
    if (side === 'base' && overlay)
      return { patienceMs: Math.max(PATIENCE.leastMs, ...runs.map((run) => PATIENCE.factor * run.milliseconds)) };
    if (confined) return { patienceMs: confined.patienceMs };
    // The first is the whole run of the base.
    return { base: runs[0] };
  }

  async #runCheck(experiment: Experiment, check: Check, location: CheckLocation): Promise<CheckRun | undefined> {
    const context = this.#context;
    const { code, memory, trees } = this.#subject;
    const { what, only, trace, marks, confined, side } = experiment;
    const folder = mkdtempSync(join(context.scratch, 'lines-'));
    // Each fact is the name of an entry, so that none is lost when a process is killed.
    const factsFolder = join(folder, 'facts');
    mkdirSync(factsFolder);
    const traced = await startTrace(
      code.filter(({ path }) => trace?.includes(path)),
      location,
      folder,
    );
    const job = { check, experiment, location, traced, factsFolder, ...this.#limitsOf(experiment, check) };
    const runOnce = (): Promise<CheckRun> => runCheck(context, job);
    const isAltered = Boolean(marks || confined?.alter);
    const isWhole = !only && !isAltered;
    const text = `${check.run} on ${what}`;
    const run = await withAltered(location.directory, await this.#alteredTexts(experiment, factsFolder), () =>
      withProgress(context, text, isWhole ? memory.usualMs(check) : undefined, () =>
        context.timed(isAltered ? 'mutants and marked lines' : text, () =>
          withReruns(isAltered ? 0 : (check.reruns ?? 0), context.settings.knownFailures, runOnce),
        ),
      ),
    );
    if (!run) return undefined;
    if (isWhole) memory.keepDuration(check, run);
    const missing = isWhole && !experiment.overlay ? await findMissing(context, trees[side], run) : [];
    return { ...restrict(run, only?.files, location), facts: readdirSync(factsFolder), missing };
  }

  async #perform(experiment: Experiment): Promise<Observation> {
    const context = this.#context;
    const { side, overlay: edits = [], checks: names, confined, alone = false } = experiment;
    const reason = confined && context.settings.confine !== false && (await whyNotConfinable());
    if (reason) return { runs: [], obstacle: { kind: 'unconfinable', message: reason } };
    const own = this.#subject.trees[side];
    const { commit, files } = edits.length > 0 ? await overlay(context, own, edits) : own;
    const runAll = async (location: CheckLocation): Promise<CheckRun[]> => {
      const runs: (CheckRun | undefined)[] = [];
      for (const check of this.#subject.checks)
        if (names?.includes(check.name) ?? true) runs.push(await this.#runCheck(experiment, check, location));
      return runs.filter((run) => run !== undefined);
    };
    try {
      const { result: runs, overlapped } = await context.withCheckout(
        commit,
        (directory) =>
          context.turns.take(() => runAll({ directory: realpathSync(directory), files }), alone, context.signal),
        Boolean(confined),
      );
      return { runs, overlapped };
    } catch (error) {
      if (error instanceof SetupError) return { runs: [], obstacle: { kind: 'setup', message: error.message } };
      throw error;
    }
  }

  /**
   * Repeats a run alone where its failures may come from a shared port or database. A plain run of the candidate is not
   * repeated here, since the judge does that itself.
   */
  async #performUndisturbed(experiment: Experiment): Promise<Observation> {
    const seen = await this.#perform(experiment);
    const { side, overlay, alone, confined } = experiment;
    if (alone || seen.obstacle || (side === 'candidate' && !overlay && !confined)) return seen;
    const redIn = (each: Observation): CheckFailure[] =>
      failuresIn(each, this.#context.settings.knownFailures, { isPart: Boolean(experiment.only) });
    if (!redIn(seen).some((failure) => (seen.overlapped && !confined?.alter) || isCollision(failure))) return seen;
    const second = await this.#perform({ ...experiment, what: `${experiment.what}, alone`, alone: true });
    this.noteCollision(redIn(seen).flatMap((failure) => (passesIn(second, failure) ? failure.name : [])));
    return second;
  }

  /** Told the names of what failed beside another run of the checks and not alone. */
  noteCollision(names: string[]): void {
    if (names.length === 0) return;
    const more = this.#context.turns.noteCollision() ? " For a day, this project's checks run one at a time." : '';
    this.#context.notice(`Failed beside another run of the checks, and passed alone: ${listNames(names)}.${more}`);
  }

  async observe(experiment: Experiment): Promise<Observation> {
    const { trees, checks, policy, memory } = this.#subject;
    const { side, mayBeCached, only, overlay } = experiment;
    const key = keyOfExperiment(experiment);
    const cached =
      mayBeCached && policy.reuses !== 'nothing' ? memory.observation(trees[side], checks, policy) : undefined;
    if (cached) this.#observed.set(`cached ${key}`, cached);
    const known = cached ?? this.#observed.get(key);
    if (known) return known;
    const seen = await this.#performUndisturbed(experiment);
    if ((side === 'base' || mayBeCached) && !only && !overlay) memory.keepObservation(trees[side], checks, seen);
    this.#observed.set(key, seen);
    return seen;
  }
}
