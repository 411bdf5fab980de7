// Which tests a mutant meets: a few likely ones first, and more while it survives.
import { identityOf, type TestResult } from '../../ecosystems/inventory.ts';
import { type Observation, type Selection, testFilesOf, testsIn } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { factsOf, likelyTests, nearestTests, sawAll } from './lines.ts';
import { isEditedTest } from './losses.ts';
import type { Mutant } from './mutant-order.ts';
import { mayReach, selectFiles, selectTests } from './selection.ts';

/** So many of a change's own tests are tried before whole files. */
const MOST_WRITTEN = 20;

interface Stage {
  /** Undefined is the whole suite. */
  only?: Selection;
  /** No other test runs the mutant's line, so a mutant that passes here has survived. */
  isComplete: boolean;
}

export function msOf({ runs }: Observation): number {
  return runs.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
}

/** The part of a whole run's time that these tests take, if all tests are equally slow. */
export function estimateMs(whole: Observation, only: Selection | undefined): number {
  if (!only) return msOf(whole);
  const tests = testsIn(whole);
  const selected = only.tests ?? tests.filter(({ file }) => only.files?.includes(file));
  return (msOf(whole) * selected.length) / tests.length;
}

export class MutantTests {
  readonly #of: Comparison;
  readonly #facts: Set<string>;
  /** By `by-ID` and `test-ID`, what follows it in the facts. */
  readonly #toldOf = new Map<string, string[]>();

  constructor(of: Comparison) {
    this.#of = of;
    this.#facts = factsOf(of.candidate);
    for (const fact of this.#facts) {
      const [, key, told = ''] = /^((?:by|test)-\d+)-(.*)/s.exec(fact) ?? [];
      if (key) this.#toldOf.set(key, [...(this.#toldOf.get(key) ?? []), told]);
    }
  }

  /** The tests in these files that the change adds or edits. */
  #written(files: string[]): TestResult[] {
    const { base, candidate, survey } = this.#of;
    const old = new Set(testsIn(base).map(identityOf));
    return testsIn(candidate, 'passed')
      .filter((test) => files.includes(test.file) && (!old.has(identityOf(test)) || isEditedTest(survey, test)))
      .slice(0, MOST_WRITTEN);
  }

  /** What the facts of one kind tell of the mutant's line. */
  #told(kind: 'by' | 'test', { file, row }: Mutant): string[] {
    const ids = file.lines.find(({ line }) => line === row + 1)?.statements ?? [];
    return [...new Set(ids.flatMap((id) => this.#toldOf.get(`${kind}-${id}`) ?? []))];
  }

  /** Undefined unless the tracer saw every test file that runs the line. */
  #filesRunning(mutant: Mutant): string[] | undefined {
    const files = this.#told('by', mutant).map((path) => path.replaceAll('|', '/'));
    const testFiles = testFilesOf(this.#of.candidate.runs);
    const { tracer } = mutant.file;
    const toldAll = (tracer === 'python' || tracer === 'rust') && sawAll(this.#of, this.#facts, mutant.file);
    return toldAll && files.length > 0 && files.every((file) => testFiles.has(file)) ? files : undefined;
  }

  /** The tests that were seen to run the line. Where there may be others, also the change's own among `files`. */
  #singleTests(mutant: Mutant, files: string[], isExact: boolean): Stage[] {
    const names = this.#told('test', mutant);
    const seen = testsIn(this.#of.candidate, 'passed').filter(({ file, name }) =>
      names.includes(`${file}::${name}`.replaceAll('/', '|')),
    );
    const isComplete = seen.length > 0 && seen.length === names.length && isExact;
    const only = selectTests(this.#of.candidate, [...new Set([...seen, ...(isComplete ? [] : this.#written(files))])]);
    return only ? [{ only, isComplete }] : [];
  }

  stagesOf(mutant: Mutant): Stage[] {
    const { candidate, survey } = this.#of;
    const { file } = mutant;
    const running = this.#filesRunning(mutant);
    const body = file.bodies.find(({ start, end }) => start <= mutant.start && mutant.end <= end);
    const all = running ?? mayReach(candidate, [file.path], [{ ...file, changedBodies: body && [body.name] }]);
    const near = [nearestTests(this.#of, [file]), likelyTests(this.#of, [file])]
      .map((files) => files.filter((each) => all.includes(each)))
      .find(({ length }) => length > 0 && length <= all.length / 2);
    const nearest = near && selectFiles(candidate, near);
    const isPart = all.length > 0 && all.length < testFilesOf(candidate.runs).size;
    const widest = isPart ? selectFiles(candidate, all) : undefined;
    // Each stage costs a run without a mutant, so single tests pay only where whole files would use up the time.
    const isSlow = estimateMs(candidate, nearest ?? widest) * survey.mutation.limit > survey.mutation.budgetMs;
    return [
      ...(isSlow ? this.#singleTests(mutant, all, Boolean(running)) : []),
      ...(nearest ? [{ only: nearest, isComplete: false }] : []),
      { only: widest, isComplete: true },
    ];
  }
}
