import { type Inventory, identityOf, type TestResult, testsWith } from '../../ecosystems/inventory.ts';

/** A test answers to its name with or without its suites, its file, its package and its parameters. */
function matchesEntry({ file, name, title }: TestResult, entry: string): boolean {
  const names = [name, title, name.replaceAll(' > ', ' ')];
  if (file.endsWith('.py')) names.push(name.replace(/\[.*/s, ''), title.replace(/\[.*/s, ''));
  if (/^(Test|Fuzz)\w*\//.test(name)) names.push(name.replace(/\/.*/s, ''));
  if (name.endsWith(`.${title}`)) {
    const owner = name.slice(0, -title.length - 1);
    for (const type of [owner, owner.replace(/.*\./, '')]) names.push(`${type}.${title}`, `${type}#${title}`);
  }
  return names.some((each) => [each, `${file}::${each}`, `${file} > ${each}`, `${file}.${each}`].includes(entry));
}

export function isKnown(test: TestResult, known: string[]): boolean {
  return known.some((entry) => matchesEntry(test, entry));
}

/**
 * The failed tests that `knownFailures` does not cover. An entry excuses the test that failed under its name on the
 * base, and no other test of that name.
 */
export function unknownFailures(inventory: Inventory | null, known: string[], base: Inventory | null): TestResult[] {
  const failures = testsWith(inventory, 'failed');
  const passedBefore = new Set(testsWith(base, 'passed').map(identityOf));
  const excused = known.flatMap((entry) => {
    const now = failures.filter((test) => matchesEntry(test, entry));
    const before = testsWith(base, 'failed').filter((test) => matchesEntry(test, entry));
    if (before.length === 0) return now;
    const meant = new Set(before.map(identityOf));
    const same = now.filter((test) => meant.has(identityOf(test)));
    const moved = now.filter((test) => !meant.has(identityOf(test)) && !passedBefore.has(identityOf(test)));
    return [...same, ...moved].slice(0, before.length);
  });
  return failures.filter((test) => !excused.includes(test));
}
