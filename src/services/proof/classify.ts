// What each changed file is: by what the runs saw, else by what the sources say, else by its name.
import { posix } from 'node:path';
import type { ChangedFile } from '../../core/schemas/evidence.ts';
import { ANY } from '../checkouts/uses.ts';
import { isManifest, isSource, isTestSetting } from '../ecosystems/table.ts';
import { type Change, pathsOf, type Version } from '../source/diff.ts';
import { hintOf, isProductPath, isTestPath } from '../source/names.ts';
import type { Edit } from '../source/overlay.ts';
import { type Observation, testsIn } from './experiment.ts';
import type { Policy } from './policy.ts';
import type { PathFacts, Survey, SurveyedChange } from './survey/survey.ts';

export interface Role extends Omit<ChangedFile, 'measured'> {
  /** Set where the file as a whole is a test or expectation, or says how tests are run. */
  side?: TestChange['side'];
  /** A run was seen to use it. */
  isUsed: boolean;
}

/** A change to a test, to what a test expects, or to how tests are run. */
export interface TestChange {
  /** Its path in the candidate, if it has one. */
  file: string;
  paths: string[];
  side: 'test' | 'settings';
  isNew: boolean;
  /** Only a part of the file belongs to the tests. */
  isPart?: boolean;
  /** What happened to it, as the start of a sentence. */
  what: string;
  /** Takes the change out of the candidate. Empty where that would leave a new package in pieces. */
  undo: Edit[];
  /** Brings the change, and no code, to the base. */
  redo: Edit[];
}

export interface Classification {
  roles: Role[];
  testChanges: TestChange[];
  /** The files in which a runner found tests, other than source files with tests among their code. */
  testFiles: ReadonlySet<string>;
}

/** What the runs saw of one file. */
interface Seen {
  hasTests: boolean;
  isUsed: boolean;
  productUser?: string;
  testUser?: string;
  /** Its users are tests of other changed code, and nothing else. */
  servesTestsOfChange: boolean;
}

type Reasoned = Pick<Role, 'role' | 'reason' | 'side'>;

export function mayBeCode({ role }: Pick<Role, 'role'>): boolean {
  return role === 'code' || role === 'unknown';
}

const test = (reason: string): Reasoned => ({ role: 'test', side: 'test', reason });
const code = (reason: string): Reasoned => ({ role: 'code', reason });

function roleOfSource({ path, hint, productUser, testUser }: PathFacts, seen: Seen, survey: Survey): Reasoned {
  // A linter or a compiler reads the samples that its tests give it, so among the tests only an import counts.
  const user = hint === 'test_folder' && !isProductPath(path) ? productUser : (seen.productUser ?? productUser);
  if (user) return code(`${user} loads it`);
  if (hint === 'test_folder') return test('it lies among the tests, and the product does not load it');
  if (hint === 'helper' && (seen.testUser ?? testUser)) return test('only tests load it');
  if (hint === 'example' && !seen.isUsed)
    return { role: 'docs', reason: 'it is an example that nothing was seen to load' };
  const holdsOnlyValues = survey.code.some((file) => file.path === path && !file.hasFunctions) && !isProductPath(path);
  return holdsOnlyValues && seen.servesTestsOfChange
    ? test('it holds only values, and only tests load it')
    : code('it is source code');
}

function roleOfData({ hint, productUser, testUser }: PathFacts, seen: Seen): Reasoned {
  if (hint === 'test_folder') return test('it lies among the tests');
  if (seen.productUser) return code(`${seen.productUser} reads it`);
  if (hint === 'prose') return { role: 'docs', reason: 'it is text for people' };
  if (productUser) return code(`${productUser} names it`);
  const user = seen.testUser ?? testUser;
  if (user) return test(`only tests use it, such as ${user}`);
  return hint === 'example'
    ? { role: 'docs', reason: 'it lies among the docs' }
    : { role: 'unknown', reason: 'Hive saw nothing use it' };
}

function roleOf(facts: PathFacts, seen: Seen, survey: Survey): Reasoned {
  const { hint, kind, isRunByCheck, listedAs } = facts;
  if (listedAs === 'code') return code('testFiles says that it is no test');
  if (kind === 'test_setting') return { role: 'gate', side: 'settings', reason: 'it configures the checks' };
  if (seen.hasTests) return test('a runner found tests in it');
  if (isRunByCheck)
    return { role: hint?.startsWith('test') ? 'test' : 'gate', side: 'settings', reason: 'a check runs it' };
  if (listedAs) return test('testFiles lists it');
  if (hint === 'test') return test('it is named like a test');
  if (hint !== 'test_folder' && (kind === 'dependencies' || hint === 'settings' || facts.gate))
    return { role: 'gate', reason: facts.gate ? 'it decides how work is judged' : 'it configures a build or a tool' };
  if (hint === 'vendored') return { role: 'unknown', reason: 'it is a copy of a dependency' };
  return kind === 'source' ? roleOfSource(facts, seen, survey) : roleOfData(facts, seen);
}

function seenOf(path: string, { runs }: Observation, testFiles: ReadonlySet<string>, survey: Survey): Seen {
  const usersOf = (file: string): string[] =>
    runs.flatMap(({ uses = {} }) => (Object.hasOwn(uses, file) ? (uses[file] ?? []) : []));
  const all = usersOf(path);
  const direct = all.filter((user) => user !== ANY && !user.startsWith('~'));
  const isTest = (user: string): boolean => testFiles.has(user) || isTestPath(user) || isTestSetting(user);
  const isProduct = (user: string): boolean => !isTest(user) && !hintOf(user, survey.files.candidate);
  const ofOthers = survey.code
    .filter((file) => file.path !== path && file.hasFunctions && !isTest(file.path))
    .flatMap((file) => usersOf(file.path));
  return {
    hasTests: testFiles.has(path),
    isUsed: all.length > 0,
    productUser: direct.find(isProduct),
    testUser: direct.find(isTest),
    servesTestsOfChange:
      survey.files.base.has(path) &&
      direct.length > 0 &&
      direct.every((user) => isTest(user) && ofOthers.includes(user)),
  };
}

function describe({ before, after }: Change): string {
  if (!before) return 'This file is new';
  if (!after) return 'This file was deleted';
  return before.path === after.path ? 'This file was changed' : `This file was moved from ${before.path}`;
}

function replace(from: Version | undefined, to: Version | undefined): Edit[] {
  return [...(from ? [{ path: from.path }] : []), ...(to ? [to] : [])];
}

function wholeChange(change: Change, side: TestChange['side']): TestChange {
  const { before, after } = change;
  const paths = pathsOf(change);
  const [undo, redo] = [replace(after, before), replace(before, after)];
  return { file: paths.at(-1) ?? '', paths, side, isNew: !before, what: describe(change), undo, redo };
}

function partChange(
  before: Version,
  after: Version,
  { undone, redone }: { undone: string; redone: string },
): TestChange {
  const isInSource = isSource(before.path);
  return {
    ...wholeChange({ before, after }, isInSource ? 'test' : 'settings'),
    isPart: true,
    what: `The ${isInSource ? 'tests in this file were' : 'test configuration in this file was'} changed`,
    undo: [{ path: after.path, mode: after.mode, text: undone }],
    redo: [{ path: before.path, mode: before.mode, text: redone }],
  };
}

function testChangesOf(
  change: SurveyedChange,
  sideOf: (path: string) => Role['side'],
  withInlineTests: ReadonlySet<string>,
): TestChange[] {
  const { before, after, isMixed, grafts } = change;
  const paths = pathsOf(change);
  const [path = ''] = paths;
  const side = sideOf(path);
  const isManifestLike = isMixed && !isSource(path);
  if (paths.length > 1 && (side !== sideOf(after?.path ?? '') || (!side && isManifestLike)))
    return [{ before }, { after }].flatMap((half) => testChangesOf({ ...half, isMixed }, sideOf, withInlineTests));
  if (side) return [wholeChange(change, side)];
  // A manifest or Makefile that comes or goes at the root decides what the checks run. Deeper down it is a package's.
  if (!before || !after) return isManifestLike && !path.includes('/') ? [wholeChange(change, 'settings')] : [];
  // Most projects do not run the examples in their docstrings.
  const isIdle = path.endsWith('.py') && !paths.some((each) => withInlineTests.has(each));
  return grafts && !isIdle ? [partChange(before, after, grafts)] : [];
}

/** A new package holds none of the base's tests, and its test script would fail without its own. */
function keepNewPackages(found: TestChange[], { files, changes }: Survey): TestChange[] {
  if (changes.some(({ before, after }) => before && isManifest(before.path) && before.path !== after?.path))
    return found;
  const folders = changes
    .flatMap(({ before, after }) =>
      !before && after && isManifest(after.path) ? [`${posix.dirname(after.path)}/`] : [],
    )
    .filter((folder) => folder !== './' && !isTestPath(folder) && !folder.includes('node_modules/'))
    .filter((folder) => ![...files.base].some((path) => path.startsWith(folder)));
  return found.map((each) =>
    each.isNew && folders.some((folder) => each.file.startsWith(folder)) ? { ...each, undo: [] } : each,
  );
}

/** A side that has not run yet has no runs. Where the base's run used a file, that use decides its role. */
export function classify(survey: Survey, policy: Policy, base: Observation, candidate: Observation): Classification {
  const tests = [...testsIn(base), ...testsIn(candidate)];
  const isInline = ({ inline, file }: (typeof tests)[number]): boolean =>
    Boolean(inline) && isSource(file) && !isTestPath(file);
  const testFiles = new Set(tests.filter((each) => !isInline(each)).map(({ file }) => file));
  const roles = survey.paths.map((facts): Role => {
    const [before, after] = [base, candidate].map((side) => seenOf(facts.path, side, testFiles, survey)) as [
      Seen,
      Seen,
    ];
    const seen = before.isUsed ? before : after;
    const reasoned = roleOf(facts, seen, survey);
    const isNamedAsTest = seen.hasTests || facts.listedAs || facts.hint?.startsWith('test') || reasoned.side !== 'test';
    return {
      path: facts.path,
      isUsed: seen.isUsed,
      ...(policy.onlyTestFilesNeedApproval && !isNamedAsTest ? code(reasoned.reason) : reasoned),
    };
  });
  const sides = new Map(roles.map(({ path, side }) => [path, side]));
  const withInlineTests = new Set(tests.filter(isInline).map(({ file }) => file));
  const found = survey.changes.flatMap((change) => testChangesOf(change, (path) => sides.get(path), withInlineTests));
  return { roles, testChanges: keepNewPackages(found, survey), testFiles };
}
