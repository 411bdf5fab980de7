import { posix } from 'node:path';
import { SetupError } from '../../core/errors.ts';
import { followCommands } from '../ecosystems/commands.ts';
import { type Inventory, identityOf, mergeInventories, testsWith } from '../ecosystems/inventory.ts';
import { pathsOf } from '../source/diff.ts';
import { isTestPath } from '../source/names.ts';
import type { TestChange } from './changes/test-side.ts';
import type { CheckRun } from './check.ts';
import { type Comparison, runOverlay } from './comparison.ts';
import { type CheckFailure, failuresOf } from './failures.ts';
import { type Context, findLosses, type Loss } from './lost.ts';
import { ON_NEW_CODE, runSomeOldTests } from './partial/old-tests.ts';
import { wasRetitled } from './retitled.ts';

/** Runs the candidate's code with some of its test changes taken back. */
export class OldTests {
  readonly #comparison: Comparison;
  readonly #runs = new Map<string, Promise<CheckRun[] | SetupError>>();
  readonly #changed: Set<string>;
  /** The changes that can be taken back. */
  readonly all: TestChange[];

  constructor(comparison: Comparison) {
    const { base, changes, testChanges } = comparison;
    this.#comparison = comparison;
    this.#changed = new Set(changes.flatMap(pathsOf));
    // A new project's checks come with its configuration, so only tests that were there before can be laid over it.
    const applies = (change: TestChange): boolean => base.runs.length > 0 || (change.role === 'test' && !change.isNew);
    this.all = testChanges.filter((change) => change.undo.length > 0 && applies(change));
  }

  async #runAfresh(undone: TestChange[]): Promise<CheckRun[] | SetupError> {
    const comparison = this.#comparison;
    const edits = undone.flatMap((change) => change.undo);
    return (
      (await runSomeOldTests(comparison, undone)) ??
      runOverlay(comparison, comparison.candidate.tree, edits, ON_NEW_CODE)
    );
  }

  #run(undone: TestChange[]): Promise<CheckRun[] | SetupError> {
    const { candidate } = this.#comparison;
    if (undone.length === 0) return Promise.resolve(candidate.runs);
    const key = undone
      .map((change) => change.file)
      .sort()
      .join('\0');
    const runs = this.#runs.get(key) ?? this.#runAfresh(undone);
    this.#runs.set(key, runs);
    return runs;
  }

  #context(edited: TestChange[]): Context {
    const { base, candidate, changes } = this.#comparison;
    const paths = new Set(edited.flatMap((change) => change.paths));
    return {
      moves: new Map(changes.flatMap(({ before, after }) => (before && after ? [[before.path, after.path]] : []))),
      isEdited({ file, inline }) {
        const isPath = base.tree.files.has(file) || candidate.tree.files.has(file);
        return (
          paths.has(file) ||
          (inline ? changes.some((change) => pathsOf(change).includes(file)) : !isPath && paths.size > 0)
        );
      },
      existed: (file) => base.tree.files.has(file),
    };
  }

  /** The first tests of a project cannot be held against a base on which the check had nothing to run. */
  async #isFirstSuite(index: number): Promise<boolean> {
    const { base, candidate } = this.#comparison;
    const before = base.runs[index];
    if (!before?.badExit || before.inventory?.tests.length || before.inventory?.broken.length) return false;
    const hasTestsNow = testsWith(candidate.runs[index]?.inventory ?? null, 'passed').length > 0;
    const onlyAdds = this.all.every((change) => change.isNew);
    if (before.machineFault === 'missing' && onlyAdds && !(await this.#hadScripts(before))) return true;
    if (!hasTestsNow || [...base.tree.files].some(isTestPath)) return false;
    return (before.inventory !== null && onlyAdds) || !(await this.#hadScripts(before));
  }

  async #hadScripts({ command }: CheckRun): Promise<boolean> {
    return (await followCommands(this.#comparison.base.tree, [command], [...this.#changed])).hasScripts;
  }

  /**
   * Old tests may all pass and still miss a coverage threshold or a lint rule. That says nothing against the new tests,
   * provided that the old ones were seen to run, so that they are not what the exit code is about.
   */
  #onlyMeasuresTests(run: CheckRun, runs: CheckRun[], undone: TestChange[]): boolean {
    const { base, seen } = this.#comparison;
    const ran = new Set(inventoryOf(runs).tests.map(({ file }) => file));
    const hasTests = Boolean(run.inventory?.tests.length);
    const isAccountedFor = ({ paths, file, isNew }: TestChange): boolean =>
      isNew
        ? hasTests || seen.has(file)
        : paths.some((path) => ran.has(path)) || (hasTests && file.endsWith('_test.go'));
    const tests = undone.filter((change) => change.role === 'test');
    if (tests.length === 0 || !tests.every(isAccountedFor) || run.machineFault) return false;
    return this.#newLosses(inventoryOf(base.runs), runs, undone).length === 0;
  }

  async #failures(undone: TestChange[]): Promise<CheckFailure[][]> {
    const { context, base, checks } = this.#comparison;
    const runs = await this.#run(undone);
    if (runs instanceof SetupError)
      return checks.map(({ name }) => [{ name, file: '', message: runs.message, cause: 'broken' }]);
    const all: CheckFailure[][] = [];
    for (const [index, run] of runs.entries()) {
      const failures = (await this.#isFirstSuite(index))
        ? []
        : failuresOf(run, context.settings.knownFailures, base.runs[index]);
      if (failures[0]?.cause === 'exit' && this.#onlyMeasuresTests(run, runs, undone)) {
        all.push((await this.#failures(undone.filter((change) => change.role === 'config')))[index] ?? []);
      } else all.push(failures);
    }
    return all;
  }

  #lostInCandidate(before: Inventory): Loss[] {
    return findLosses(before, inventoryOf(this.#comparison.candidate.runs), this.#context(this.all));
  }

  /** What `runs` lack although the candidate has a test of that name, which may then be a stand-in. */
  #newLosses(before: Inventory, runs: CheckRun[], undone: TestChange[]): Loss[] {
    const anyway = new Set(this.#lostInCandidate(before).map(identityOf));
    const lost = findLosses(before, inventoryOf(runs), this.#context([])).filter(
      (loss) => !anyway.has(identityOf(loss)),
    );
    return wereNotReached(lost, runs, undone) ? [] : lost;
  }

  /** What fails or is lost once these changes are taken back, and what then runs that the candidate does not run. */
  async objections(undone: TestChange[]): Promise<(CheckFailure | Loss)[]> {
    const { base, candidate } = this.#comparison;
    const failures = (await this.#failures(undone)).flat();
    const runs = await this.#run(undone);
    if (runs instanceof SetupError || undone.length === 0) return failures;
    const hidden = findLosses(inventoryOf(runs), inventoryOf(candidate.runs), this.#context(undone));
    const retitled = await Promise.all(hidden.map((loss) => wasRetitled(this.#comparison, loss)));
    return [
      ...failures,
      ...hidden.filter((_, index) => !retitled[index]),
      ...(failures.length > 0 ? [] : this.#newLosses(inventoryOf(base.runs), runs, undone)),
    ];
  }

  /** The base's tests that the candidate does not run, and that do not come back with the base's test files either. */
  async lostToCode(baseRuns: CheckRun[]): Promise<Loss[]> {
    const files = new Set(this.#lostInCandidate(inventoryOf(baseRuns)).map(({ file }) => file));
    const runs = files.size > 0 ? await this.#run(this.all) : [];
    if (runs instanceof SetupError) return [];
    const after = inventoryOf(runs);
    // Where a failure may have kept a test from running, that failure is the objection.
    const excused = new Set(after.broken.map(({ file }) => file));
    if (runs.some((run) => run.exitCode !== 0))
      for (const path of this.all.flatMap(({ paths }) => paths)) excused.add(path);
    const before = inventoryOf(baseRuns.filter((_, index) => !neverStarted(runs[index])));
    return findLosses(before, after, this.#context([])).filter(({ file }) => files.has(file) && !excused.has(file));
  }

  /** Whether a test went with a source file that was edited or deleted, as a doctest does. */
  wentWithItsFile({ file, inline }: Loss): boolean {
    return this.#changed.has(file) && Boolean(inline);
  }
}

/**
 * In `unit && coverage && e2e`, a missed threshold keeps the last runner from starting. Its tests are not held against
 * changes that lie only among the tests which did run, in other folders.
 */
function wereNotReached(lost: Loss[], runs: CheckRun[], undone: TestChange[]): boolean {
  const { tests, cutShort } = inventoryOf(runs);
  const ran = new Set(tests.map(({ file }) => posix.dirname(file)));
  const isAmongThoseRun = ({ role, file }: TestChange): boolean => role === 'test' && ran.has(posix.dirname(file));
  return (
    runs.some((run) => run.badExit) &&
    cutShort.length === 0 &&
    undone.every(isAmongThoseRun) &&
    lost.every(({ file }) => ![...ran].some((folder) => folder === '.' || file.startsWith(`${folder}/`)))
  );
}

function neverStarted(run: CheckRun | undefined): boolean {
  if (!run) return true;
  return (run.badExit && !run.inventory?.tests.length) || Boolean(run.inventory?.broken.some(({ file }) => !file));
}

function inventoryOf(runs: CheckRun[]): Inventory {
  return mergeInventories(runs.flatMap((run) => run.inventory ?? []));
}
