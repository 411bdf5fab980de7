// A check's own `reruns`.
import { identityOf, testsWith } from '../../ecosystems/inventory.ts';
import type { CheckRun } from '../experiment.ts';
import { failuresOf } from '../judge/failures.ts';

/** A test is flaky where one of two runs saw it fail and the other saw it pass. */
function combine(first: CheckRun, second: CheckRun): CheckRun {
  const failedBefore = testsWith(first.inventory, 'failed');
  if (!second.inventory && failedBefore.length > 0) return first;
  const failedIds = new Set(failedBefore.map(identityOf));
  const passedBefore = new Map(testsWith(first.inventory, 'passed').map((test) => [identityOf(test), test]));
  const tests = (second.inventory?.tests ?? []).map((test) => {
    const id = identityOf(test);
    const recovered = test.status === 'passed' && (failedIds.has(id) || passedBefore.get(id)?.flaky);
    const lapsed = test.status === 'failed' && passedBefore.has(id) && !failedIds.has(id);
    return recovered || lapsed ? { ...test, status: 'passed' as const, flaky: true } : test;
  });
  const ranAgain = new Set(tests.filter((test) => test.status !== 'skipped').map(identityOf));
  tests.push(...failedBefore.filter((test) => !ranAgain.has(identityOf(test))));
  return {
    ...second,
    inventory: second.inventory && { ...second.inventory, tests },
    isFlaky: !tests.some(({ flaky }) => flaky),
  };
}

export async function withReruns(reruns: number, known: string[], runOnce: () => Promise<CheckRun>): Promise<CheckRun> {
  let run = await runOnce();
  for (let left = reruns; left > 0 && failuresOf(run, known).length > 0; left--) run = combine(run, await runOnce());
  return run;
}
