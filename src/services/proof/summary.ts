import type { CheckSummary } from '../../core/schemas/evidence.ts';
import { testsWith } from '../ecosystems/inventory.ts';
import type { CheckRun } from './check.ts';

/** For a run that passed, so that its failed tests are known failures. */
export function summarise({ name, command, exitCode, inventory, flaky }: CheckRun): CheckSummary {
  const failed = testsWith(inventory, 'failed');
  const counts = inventory && {
    passed: testsWith(inventory, 'passed').length,
    failed: failed.length,
    skipped: testsWith(inventory, 'skipped').length,
  };
  return { name, command, exitCode, counts, knownFailures: failed.map((test) => test.name), flaky };
}

/** What a passed run leaves open. */
export function listNotChecked({ name, exitCode, inventory }: CheckRun, base: CheckRun | undefined): string[] {
  const sentences: [boolean, string][] = [
    [!inventory, `Only the exit code of the check "${name}" was seen, not which tests it ran.`],
    [inventory?.tests.every((test) => test.status === 'skipped') ?? false, `The check "${name}" ran no tests.`],
    [
      exitCode !== 0,
      `The check "${name}" stopped at its known failures, so any later step of its command did not run.`,
    ],
    [
      base?.machineFault === 'killed',
      `The check "${name}" was killed on the base, so not all of the base's tests were seen.`,
    ],
  ];
  return sentences.flatMap(([applies, sentence]) => (applies ? [sentence] : []));
}
