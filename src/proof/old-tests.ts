import { SetupError } from '../core/errors.ts';
import { isTestPath } from './changes/conventions.ts';
import { pathsOf } from './changes/diff.ts';
import type { TestChange } from './changes/test-side.ts';
import type { CheckRun } from './check.ts';
import { type Comparison, runOverlay } from './comparison.ts';
import { type Failure, failuresOf } from './failures.ts';
import { type Inventory, mergeInventories, testsWith } from './inventory.ts';
import { type Context, findLosses, type Loss } from './lost.ts';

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

  #run(undone: TestChange[]): Promise<CheckRun[] | SetupError> {
    const { candidate } = this.#comparison;
    if (undone.length === 0) return Promise.resolve(candidate.runs);
    const key = undone
      .map((change) => change.file)
      .sort()
      .join('\0');
    const edits = undone.flatMap((change) => change.undo);
    const runs =
      this.#runs.get(key) ?? runOverlay(this.#comparison, candidate.tree, edits, "the base's tests over the new code");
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
  #isFirstSuite(index: number): boolean {
    const { base, candidate } = this.#comparison;
    const before = base.runs[index];
    if (!before?.badExit || before.inventory?.tests.length || before.inventory?.broken.length) return false;
    const hasTestsNow = testsWith(candidate.runs[index]?.inventory ?? null, 'passed').length > 0;
    const scriptIsNew = before.mishap === 'missing' && this.all.every((change) => change.isNew);
    const onlyAdds = this.all.every((change) => change.isNew || change.file === 'package.json');
    return scriptIsNew || (hasTestsNow && onlyAdds && ![...base.tree.files].some(isTestPath));
  }

  /**
   * Old tests may pass and still miss a coverage threshold or a lint rule. That says nothing against the new tests,
   * provided that each of them was seen to run and so is not what the exit code is about.
   */
  #onlyMeasuresTests(run: CheckRun, undone: TestChange[]): boolean {
    const hasTests = Boolean(run.inventory?.tests.length);
    const isAccountedFor = ({ paths, file, isNew }: TestChange): boolean =>
      paths.some((path) => this.#comparison.seen.has(path)) || (hasTests && (isNew || /(_test\.go|\.rs)$/.test(file)));
    const tests = undone.filter((change) => change.role === 'test');
    return tests.length > 0 && tests.every(isAccountedFor) && !run.mishap;
  }

  async #failures(undone: TestChange[]): Promise<Failure[][]> {
    const { lab, base, checks } = this.#comparison;
    const runs = await this.#run(undone);
    if (runs instanceof SetupError) return checks.map(({ name }) => [{ name, file: '', message: runs.message }]);
    const all: Failure[][] = [];
    for (const [index, run] of runs.entries()) {
      const failures = this.#isFirstSuite(index) ? [] : failuresOf(run, lab.settings.knownFailures, base.runs[index]);
      if (failures[0]?.isExit && this.#onlyMeasuresTests(run, undone)) {
        all.push((await this.#failures(undone.filter((change) => change.role === 'config')))[index] ?? []);
      } else all.push(failures);
    }
    return all;
  }

  /** What fails once these changes are taken back, and what then runs that the candidate does not run. */
  async objections(undone: TestChange[]): Promise<(Failure | Loss)[]> {
    const runs = await this.#run(undone);
    const hidden =
      runs instanceof SetupError
        ? []
        : findLosses(inventoryOf(runs), inventoryOf(this.#comparison.candidate.runs), this.#context(undone));
    return [...(await this.#failures(undone)).flat(), ...hidden];
  }

  /** The base's tests that the candidate does not run, though no change to the tests accounts for it. */
  async lostToCode(baseRuns: CheckRun[]): Promise<Loss[]> {
    const before = inventoryOf(baseRuns);
    const lost = findLosses(before, inventoryOf(this.#comparison.candidate.runs), this.#context(this.all));
    if (lost.length === 0 && before.broken.length === 0) return [];
    const runs = await this.#run(this.all);
    if (runs instanceof SetupError) return [];
    const after = inventoryOf(runs);
    const broken = new Set(after.broken.map(({ file }) => file));
    // What stopped early has its own objection.
    if (broken.has('') || runs.some((run) => run.badExit && !run.inventory?.tests.length)) return [];
    const files = new Set([...lost, ...before.broken].map(({ file }) => file));
    return findLosses(before, after, this.#context([])).filter(({ file }) => files.has(file) && !broken.has(file));
  }

  /** Whether a test went with a source file that was edited or deleted, as a doctest does. */
  wentWithItsFile({ file, inline }: Loss): boolean {
    return this.#changed.has(file) && Boolean(inline);
  }
}

function inventoryOf(runs: CheckRun[]): Inventory {
  return mergeInventories(runs.flatMap((run) => run.inventory ?? []));
}
