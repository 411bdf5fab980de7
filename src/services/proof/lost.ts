import { emptyInventory, type Inventory, identityOf, type TestResult } from '../ecosystems/inventory.ts';

/** Something that ran in one inventory and does not in another. */
export interface Loss {
  file: string;
  /** The test's, or else the file's. */
  name: string;
  message: string;
  inline?: boolean;
}

export interface Context {
  /** New paths by old ones. */
  moves: ReadonlyMap<string, string>;
  /** Whether the code of a test may differ between the two inventories. */
  isEdited(test: TestResult): boolean;
  /** Whether a file existed when the first inventory was taken. */
  existed(file: string): boolean;
}

function isWholeFile({ file, name }: TestResult): boolean {
  return file === name;
}

/** Pairs tests with equal keys, one to one, and returns what is left of each list. */
function unpaired(
  [before, after]: [TestResult[], TestResult[]],
  keyOf: (test: TestResult) => string | undefined,
): [TestResult[], TestResult[]] {
  const waiting = new Map<string | undefined, TestResult[]>();
  for (const test of after) {
    const key = keyOf(test);
    waiting.set(key, waiting.get(key) ?? []);
    waiting.get(key)?.push(test);
  }
  const left = before.filter((test) => keyOf(test) === undefined || !waiting.get(keyOf(test))?.pop());
  return [left, [...waiting.values()].flat()];
}

function lostTests(before: Inventory, after: Inventory, { moves, isEdited }: Context): Loss[] {
  const ran = ({ tests }: Inventory): TestResult[] => tests.filter((test) => test.status !== 'skipped');
  const skipped = new Set(after.tests.filter((test) => test.status === 'skipped').map(identityOf));
  const active = new Set(ran(after).map((test) => test.file));
  const expected = ran(before).filter((test) => !(isWholeFile(test) && active.has(moves.get(test.file) ?? test.file)));
  const isOff = (test: TestResult): boolean => skipped.has(identityOf(test));
  const keys: ((test: TestResult) => string | undefined)[] = [
    identityOf,
    (test) => (isOff(test) ? undefined : test.name),
    (test) => (isOff(test) ? undefined : test.title),
    // A name may hold a time, a random value or the version, so a passing test that nobody edited only has to be there.
    (test) => (test.status !== 'passed' || isWholeFile(test) || isEdited(test) || isOff(test) ? undefined : test.file),
  ];
  const [lost] = keys.reduce(unpaired, [expected, ran(after)]);
  return lost.map((test) => ({
    file: test.file,
    name: test.name,
    inline: test.inline,
    message: `"${test.name}" ${isOff(test) ? 'is now skipped' : 'no longer runs'}.`,
  }));
}

function lostFiles(before: Inventory, after: Inventory, { moves, existed }: Context): Loss[] {
  const known = new Set([...before.tests, ...before.broken].map((entry) => entry.file));
  const wasCut = new Set(before.cutShort.map(({ file }) => moves.get(file) ?? file));
  const cut = after.cutShort.filter(({ file }) => !wasCut.has(file) && (known.has(file) || existed(file)));
  // The tests of a file that did not load have no names to miss, but some of them must run now.
  const silent = [...new Set(before.broken.map(({ file }) => file))].filter((file) => {
    const entries = after.tests.filter((test) => test.file === file);
    return entries.length > 0 && entries.every((test) => test.status === 'skipped');
  });
  const message = 'It failed to load before, and now all of it is skipped.';
  return [...cut, ...silent.map((file) => ({ file, message }))].map((loss) => ({ ...loss, name: loss.file }));
}

/** Tests may move between files and suites. Repeated names are counted, so that one cannot stand in for another. */
export function findLosses(before: Inventory | null, after: Inventory | null, context: Context): Loss[] {
  const [one, other] = [before ?? emptyInventory(), after ?? emptyInventory()];
  return [...lostTests(one, other, context), ...lostFiles(one, other, context)];
}
