import { afterEach, expect, test, vi } from 'vitest';
import { withProgress } from '../../../src/services/proof/lab/progress.ts';

afterEach(() => vi.useRealTimers());

async function toldDuring(ms, usualMs) {
  vi.useFakeTimers();
  const told = [];
  const work = () => new Promise((resolve) => setTimeout(resolve, ms));
  const done = withProgress({ activity: (text) => told.push(text) }, 'npm test', usualMs, work);
  await vi.advanceTimersByTimeAsync(ms * 2);
  await done;
  return told;
}

test('a check tells how far it is, and once that it is late', async () => {
  expect(await toldDuring(20_000, 5000)).toEqual([
    'usually 5.0s: npm test',
    '40% of the usual 5.0s: npm test',
    '80% of the usual 5.0s: npm test',
    'past the usual 5.0s: npm test',
  ]);
});

test('nothing is told after the end, or guessed without an earlier run', async () => {
  expect(await toldDuring(1500, 5000)).toEqual(['usually 5.0s: npm test']);
  expect(await toldDuring(9000, undefined)).toEqual(['npm test']);
});
