import { clip } from '../../base/text/clip.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import type { TestChange } from './changes/test-side.ts';
import type { Comparison } from './comparison.ts';
import type { OldTests } from './old-tests.ts';

/** Runs of the checks that may be spent on telling files apart. Those not cleared by then are named. */
const EXPERIMENTS = 10;
const MESSAGE_CHARACTERS = 3000;

interface Objection {
  file: string;
  /** The test's, or else the file's, or else the check's. */
  name: string;
  message: string;
}

interface Blamed {
  change: TestChange;
  objections: Objection[];
}

/** New tests go first, because they may need a changed helper, and configuration last, because all may need it. */
function rank({ role, isNew, file }: TestChange, seen: ReadonlySet<string>): number {
  if (role === 'config') return 3;
  return seen.has(file) ? Number(!isNew) : 2;
}

/** Takes back ever more of the changes, in halves. What can go without an objection was not needed to get to green. */
async function narrow(oldTests: OldTests, groups: TestChange[][], overall: Objection[]): Promise<Blamed[]> {
  const cleared: TestChange[] = [];
  const blamed: Blamed[] = [];
  let left = EXPERIMENTS;
  async function examine(group: TestChange[]): Promise<void> {
    if (group.length === 0) return;
    const isEverything = cleared.length + group.length === oldTests.all.length;
    const objections = isEverything || left-- > 0 ? await oldTests.objections([...cleared, ...group]) : overall;
    const holdsObjection = (change: TestChange): boolean => objections.some(({ file }) => change.paths.includes(file));
    if (objections.length === 0) cleared.push(...group);
    else if (group.length === 1 || left <= 0 || group.every(holdsObjection)) {
      blamed.push(...group.map((change) => ({ change, objections })));
    } else {
      await examine(group.slice(0, group.length / 2));
      await examine(group.slice(group.length / 2));
    }
  }
  for (const group of groups) await examine(group);
  return blamed;
}

/**
 * Names the old tests behind some objections. A file that does not load stands for all its tests. A test outside the
 * changed file is named with its own file, so that it is not confused with a test of the same name elsewhere.
 */
export function namesOf({ base }: Comparison, changedFile: string, objections: Objection[]): string[] {
  const baseTests = base.runs.flatMap((run) => run.inventory?.tests ?? []);
  const tests = objections.flatMap((objection): Pick<Objection, 'file' | 'name'>[] => {
    const isWholeFile = objection.file ? objection.name === objection.file : false;
    const held = isWholeFile ? baseTests.filter(({ file }) => file === objection.file) : [];
    return held.length > 0 ? held : [objection];
  });
  const names = tests.map(({ file, name }) => (['', changedFile, name].includes(file) ? name : `${file} > ${name}`));
  return [...new Set(names)].sort();
}

export function describeChange(
  file: string,
  what: string,
  objections: Objection[],
  tests: string[],
): Evidence['testChanges'][number] {
  const text = [...new Set(objections.map(({ message }) => message))].join('\n');
  return { file, message: `${what}\n${clip(text, MESSAGE_CHARACTERS)}`, tests };
}

/** Names the test changes without which the candidate would not be green, or would run more tests. */
export async function blame(oldTests: OldTests, comparison: Comparison): Promise<Evidence['testChanges']> {
  const { seen } = comparison;
  const overall = await oldTests.objections(oldTests.all);
  if (overall.length === 0) return [];
  const files = new Set(overall.map(({ file }) => file));
  const sorted = oldTests.all.toSorted((one, other) => rank(one, seen) - rank(other, seen));
  const direct = sorted.filter(({ paths }) => paths.some((path) => files.has(path)));
  const blamed = await narrow(oldTests, [sorted.filter((change) => !direct.includes(change)), direct], overall);
  // A new helper that only a blamed file needs changes no expectation of its own.
  const isHelper = ({ change, objections }: Blamed): boolean =>
    change.isNew &&
    change.role === 'test' &&
    objections.every(({ file }) => blamed.some((other) => other.change !== change && other.change.file === file));
  const named = blamed.every(isHelper) ? blamed : blamed.filter((each) => !isHelper(each));
  return named.map(({ change, objections }) => {
    const what = `${change.what}. Compared with a run of the new code without that change:`;
    // Changes that were taken back together share their objections. Those in another's file are that one's.
    const others = named.flatMap((other) =>
      other.change !== change && other.objections === objections ? other.change.paths : [],
    );
    const caused = objections.filter(({ file }) => !others.includes(file));
    const shown = caused.length > 0 ? caused : objections;
    return describeChange(change.file, what, shown, namesOf(comparison, change.file, shown));
  });
}
