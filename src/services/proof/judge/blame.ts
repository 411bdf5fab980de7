// Names the test changes that need approval.
import { clip } from '../../../base/text/clip.ts';
import { listNames } from '../../../base/text/names.ts';
import { type Rejected, rejected } from '../../../core/outcome.ts';
import type { TestChange as ChangeToApprove } from '../../../core/schemas/evidence.ts';
import type { TestChange } from '../classify.ts';
import { type Judging, testsIn } from '../experiment.ts';
import { BASE_RUN, type Comparison } from './comparison.ts';
import { toFindings } from './failures.ts';
import type { Loss } from './losses.ts';
import { lostToCode, objectionsWithout, undoable } from './old-tests.ts';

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
function rank({ side, isNew, file }: TestChange, seen: ReadonlySet<string>): number {
  if (side === 'settings') return 3;
  return seen.has(file) ? Number(!isNew) : 2;
}

/** Bisects the test changes. One that can be undone without a failed or lost test needs no approval. */
function* narrow(of: Comparison, groups: TestChange[][], overall: Objection[]): Judging<Blamed[]> {
  const cleared: TestChange[] = [];
  const blamed: Blamed[] = [];
  let left = EXPERIMENTS;
  for (let group = groups.shift(); group; group = groups.shift()) {
    if (group.length === 0) continue;
    const isEverything = cleared.length + group.length === undoable(of).length;
    const objections = isEverything || left-- > 0 ? yield* objectionsWithout(of, [...cleared, ...group]) : overall;
    const holdsObjection = (change: TestChange): boolean => objections.some(({ file }) => change.paths.includes(file));
    if (objections.length === 0) cleared.push(...group);
    else if (group.length === 1 || left <= 0 || group.every(holdsObjection))
      blamed.push(...group.map((change) => ({ change, objections })));
    else groups.unshift(group.slice(0, group.length / 2), group.slice(group.length / 2));
  }
  return blamed;
}

/**
 * Names the old tests behind some objections. A file that does not load stands for all its tests. A test outside the
 * changed file is named with its own file, so that it is not confused with a test of the same name elsewhere.
 */
function namesOf({ base }: Comparison, changedFile: string, objections: Objection[]): string[] {
  const baseTests = testsIn(base);
  const tests = objections.flatMap((objection): Pick<Objection, 'file' | 'name'>[] => {
    const isWholeFile = objection.file ? objection.name === objection.file : false;
    const held = isWholeFile ? baseTests.filter(({ file }) => file === objection.file) : [];
    return held.length > 0 ? held : [objection];
  });
  const names = tests.map(({ file, name }) => (['', changedFile, name].includes(file) ? name : `${file} > ${name}`));
  return [...new Set(names)].sort();
}

function describeChange(file: string, what: string, objections: Objection[], tests: string[]): ChangeToApprove {
  const text = [...new Set(objections.map(({ message }) => message))].join('\n');
  return { file, message: `${what}\n${clip(text, MESSAGE_CHARACTERS)}`, tests };
}

/** Names the test changes without which the candidate would not be green, or would run more tests. */
function* blame(of: Comparison): Judging<ChangeToApprove[]> {
  const seen = of.testFiles;
  const overall = yield* objectionsWithout(of, undoable(of));
  if (overall.length === 0) return [];
  const files = new Set(overall.map(({ file }) => file));
  const sorted = undoable(of).toSorted((one, other) => rank(one, seen) - rank(other, seen));
  const direct = sorted.filter(({ paths }) => paths.some((path) => files.has(path)));
  const blamed = yield* narrow(of, [sorted.filter((change) => !direct.includes(change)), direct], overall);
  // A new helper that only a blamed file needs changes no expectation of its own.
  const isHelper = ({ change, objections }: Blamed): boolean =>
    change.isNew &&
    change.side === 'test' &&
    objections.every(({ file }) => blamed.some((other) => other.change !== change && other.change.file === file));
  const named = blamed.every(isHelper) ? blamed : blamed.filter((each) => !isHelper(each));
  return named.map(({ change, objections }) => {
    const what = `${change.what}. Compared with a run of the new code without that change:`;
    // Changes that were taken back together share their objections. One in a changed file is shown only with that file.
    const others = named.flatMap((other) =>
      other.change !== change && other.objections === objections ? other.change.paths : [],
    );
    const caused = objections.filter(({ file }) => !others.includes(file));
    const shown = caused.length > 0 ? caused : objections;
    return describeChange(change.file, what, shown, namesOf(of, change.file, shown));
  });
}

function gatesOf({ survey, policy }: Pick<Comparison, 'survey' | 'policy'>): ChangeToApprove[] {
  const reasons = {
    hive_settings: 'This file sets how Hive judges later work.',
    phase_script: 'A phase of a workflow runs this file to judge work.',
  };
  const paths = policy.onlyTestFilesNeedApproval ? [] : survey.paths;
  return paths.flatMap(({ path, gate }) => (gate ? { file: path, message: reasons[gate] } : []));
}

/** Lists each file once, with the gates. A gate needs approval as a whole, and so names no tests. */
export function withGates(
  of: Pick<Comparison, 'survey' | 'policy'>,
  changes: ChangeToApprove[] = [],
): ChangeToApprove[] {
  const byFile = new Map<string, ChangeToApprove>();
  for (const { file, message, tests } of [...changes, ...gatesOf(of)]) {
    const other = byFile.get(file) ?? { tests: [], message: '' };
    const all = tests && other.tests && [...new Set([...other.tests, ...tests])].sort();
    byFile.set(file, { file, message: `${other.message}\n${message}`.trim(), ...(all && { tests: all }) });
  }
  return [...byFile.values()];
}

/** Refuses code that keeps old tests from running, since no file could be approved for that. */
export function* reviewTests(of: Comparison): Judging<ChangeToApprove[] | Rejected> {
  const wentWithItsFile = ({ file, inline }: Loss): boolean =>
    Boolean(inline) && of.roles.some(({ path }) => path === file);
  let lost = yield* lostToCode(of, of.base);
  // The base's run may be from a day when the machine ran more tests, so a loss counts only against a new one.
  if (!lost.every(wentWithItsFile)) lost = yield* lostToCode(of, yield BASE_RUN);
  const unaccounted = lost.filter((loss) => !wentWithItsFile(loss) && !loss.generated);
  if (unaccounted.length > 0) {
    const message = `The changed code keeps tests from running: ${listNames(unaccounted.map(({ name }) => name))}`;
    return rejected('tampering', message, toFindings(unaccounted, of.survey.files.candidate));
  }
  const gone = [...new Set(lost.map(({ file }) => file))].map((file) => {
    const own = lost.filter((loss) => loss.file === file);
    const what = own.some(({ inline }) => inline)
      ? 'Tests that were in this source file are gone:'
      : 'Tests that this file makes from the code are gone:';
    return describeChange(file, what, own, namesOf(of, file, own));
  });
  return withGates(of, [...(yield* blame(of)), ...gone]);
}
