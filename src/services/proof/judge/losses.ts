// Which tests ran in one inventory and do not in another.
import { type Inventory, identityOf, type TestResult } from '../../ecosystems/inventory.ts';
import { pathsOf } from '../../source/diff.ts';
import type { DeclaredTests, OldTest } from '../survey/declared-tests.ts';
import type { Survey } from '../survey/survey.ts';

export interface Loss {
  file: string;
  /** The test's, or else the file's. */
  name: string;
  message: string;
  inline?: boolean;
  /** Its title is written nowhere, and it is gone, not skipped. */
  generated?: boolean;
}

type Test = Pick<TestResult, 'file' | 'title'>;

/** Splits a title such as `test_sum[1-2]` or `TestSum/small` into the function's name and the case. */
function partsOf(title: string): { stem: string; rest: string } {
  const [, stem = title, rest = ''] = /^(\w+)([[(].*|(?<=^Test\w*)\/.*)$/s.exec(title) ?? [];
  return { stem, rest };
}

/** Go names a test's package in place of its file. */
function isIn({ files }: Survey, { file }: Test, path: string | undefined): boolean {
  return path === file || (!files.base.has(file) && !files.candidate.has(file) && Boolean(path?.endsWith('_test.go')));
}

/** Empty where the test's file did not change, or does not spell its title out. */
function declarationsOf(survey: Survey, test: Test): (OldTest & { in: DeclaredTests })[] {
  const titles = [test.title, partsOf(test.title).stem];
  const files = survey.declared.filter(({ before }) => isIn(survey, test, before));
  return files.flatMap((file) =>
    file.old.filter(({ title }) => titles.includes(title)).map((old) => ({ ...old, in: file })),
  );
}

function isInChangedFile(survey: Survey, test: Test): boolean {
  return survey.changes.some((change) => pathsOf(change).some((path) => isIn(survey, test, path)));
}

/** A new test counts as edited. */
export function isEditedTest(survey: Survey, test: Test): boolean {
  const declarations = declarationsOf(survey, test);
  if (declarations.length > 0) return declarations.some(({ fate }) => fate !== 'same');
  return survey.files.candidate.has(test.file) && isInChangedFile(survey, test);
}

/** A name may hold a time, a random value or a row's number, so a test that lost none of its text only has to be there. */
function countedKey(survey: Survey, test: TestResult, edited: ReadonlySet<string>): string | undefined {
  const isEdited = [...edited].some((path) => isIn(survey, test, path));
  if (!isEdited) return test.file;
  const declarations = declarationsOf(survey, test);
  const grew = (file: DeclaredTests, tests: OldTest[]): boolean =>
    file.restGrew && tests.every(({ fate }) => fate === 'same' || fate === 'grew');
  if (declarations.length > 0)
    return declarations.every((each) => grew(each.in, [each]))
      ? `${test.file}\0${partsOf(test.title).stem}`
      : undefined;
  const file = survey.declared.find(({ before }) => before === test.file);
  return file && test.generated && grew(file, file.old) ? test.file : undefined;
}

/** Whether a test's body stands unchanged in another, under any title and in any changed file. */
function isKeptIn(survey: Survey, test: TestResult, other: TestResult): boolean {
  const { stem, rest } = partsOf(other.title);
  const holds = ({ file, title }: Test): boolean => isIn(survey, other, file) && [other.title, stem].includes(title);
  const declarations = declarationsOf(survey, test);
  return (
    declarations.length > 0 &&
    partsOf(test.title).rest === rest &&
    declarations.every(({ keptIn }) => keptIn.some(holds))
  );
}

/** Whether `other` is `test` in a new place. Equal titles are not enough, since a new test may reuse one. */
function hasMoved(survey: Survey, test: TestResult, other: TestResult): boolean {
  const [declaration] = declarationsOf(survey, test);
  if (test.file === other.file || !declaration || isKeptIn(survey, test, other)) return true;
  return declaration.in.old.some(({ keptIn }) => keptIn.some(({ file }) => file === other.file));
}

/** Pairs tests with equal keys, one to one, and returns what is left of each list. */
function unpaired(
  [before, after]: [TestResult[], TestResult[]],
  keyOf: (test: TestResult) => string | undefined,
  fits = (_one: TestResult, _other: TestResult): boolean => true,
): [TestResult[], TestResult[]] {
  const waiting = new Map<string | undefined, TestResult[]>();
  for (const test of after) {
    const key = keyOf(test);
    waiting.set(key, waiting.get(key) ?? []);
    waiting.get(key)?.push(test);
  }
  const left = before.filter((test) => {
    const others = keyOf(test) === undefined ? [] : (waiting.get(keyOf(test)) ?? []);
    const index = others.findLastIndex((other) => fits(test, other));
    return index < 0 || !others.splice(index, 1);
  });
  return [left, [...waiting.values()].flat()];
}

function lostTests(
  survey: Survey,
  before: Inventory,
  after: Inventory,
  edited: ReadonlySet<string>,
  moves: Map<string, string>,
): Loss[] {
  const ran = ({ tests }: Inventory): TestResult[] => tests.filter((test) => test.status !== 'skipped');
  const isWholeFile = ({ file, name }: TestResult): boolean => file === name;
  const skipped = new Set(after.tests.filter((test) => test.status === 'skipped').map(identityOf));
  const isOff = (test: TestResult): boolean => skipped.has(identityOf(test));
  const active = new Set(ran(after).map((test) => test.file));
  const expected = ran(before).filter((test) => !(isWholeFile(test) && active.has(moves.get(test.file) ?? test.file)));
  const moved = (one: TestResult, other: TestResult): boolean => hasMoved(survey, one, other);
  let left = unpaired([expected, ran(after)], identityOf);
  for (const part of ['name', 'title'] as const)
    left = unpaired(left, (test) => (isOff(test) ? undefined : test[part]), moved);
  left = unpaired(left, (test) =>
    test.status !== 'passed' || isWholeFile(test) || isOff(test) ? undefined : countedKey(survey, test, edited),
  );
  const passed = after.tests.filter(({ status }) => status === 'passed');
  const passedByTitle = new Map<string, TestResult[]>();
  for (const test of passed) passedByTitle.set(test.title, [...(passedByTitle.get(test.title) ?? []), test]);
  // Several tests may have been merged into one.
  const isMerged = (test: TestResult): boolean =>
    edited.size > 0 &&
    !isOff(test) &&
    declarationsOf(survey, test).some(({ fate, keptIn }) => fate === 'gone' && keptIn.length > 0) &&
    declarationsOf(survey, test).every(({ keptIn }) =>
      keptIn.some(({ title }) =>
        passedByTitle
          .get(title + partsOf(test.title).rest)
          ?.some((other) => other.title !== test.title && isKeptIn(survey, test, other)),
      ),
    );
  return left[0]
    .filter((test) => !isMerged(test))
    .map((test) => ({
      file: test.file,
      name: test.name,
      inline: test.inline,
      generated:
        test.generated &&
        !isOff(test) &&
        !isWholeFile(test) &&
        passed.some(({ file, name }) => file === test.file && name !== file),
      message: `"${test.name}" ${isOff(test) ? 'is now skipped' : 'no longer runs'}.`,
    }));
}

function lostFiles(survey: Survey, before: Inventory, after: Inventory, moves: Map<string, string>): Loss[] {
  const known = new Set([...before.tests, ...before.broken].map((entry) => entry.file));
  const wasCut = new Set(before.cutShort.map(({ file }) => moves.get(file) ?? file));
  const cut = after.cutShort.filter(
    ({ file }) => !wasCut.has(file) && (known.has(file) || survey.files.base.has(file)),
  );
  // The tests of a file that did not load have no names to miss, but some of them must run now.
  const silent = [...new Set(before.broken.map(({ file }) => file))].filter((file) => {
    const entries = after.tests.filter((test) => test.file === file);
    return entries.length > 0 && entries.every((test) => test.status === 'skipped');
  });
  const message = 'It failed to load before, and now all of it is skipped.';
  return [...cut, ...silent.map((file) => ({ file, message }))].map((loss) => ({ ...loss, name: loss.file }));
}

/** `edited` are the files whose tests may read differently in the two inventories. Repeated names are counted. */
export function findLosses(survey: Survey, before: Inventory, after: Inventory, edited: string[] = []): Loss[] {
  const moves = new Map(
    survey.changes.flatMap(({ before, after }) => (before && after ? [[before.path, after.path] as const] : [])),
  );
  const files = lostFiles(survey, before, after, moves);
  const tests = lostTests(survey, before, after, new Set(edited), moves);
  return [
    ...tests.map((loss) => ({
      ...loss,
      generated: loss.generated && !after.cutShort.some(({ file }) => file === loss.file),
    })),
    ...files,
  ];
}
