import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { failed } from '../../../../src/core/outcome.ts';
import { Turn } from '../../../../src/services/agents/programs/turn.ts';

const newTurn = (more?) => new Turn({ cwd: '/checkout', log() {}, activity() {}, patienceMs: 120_000, ...more });

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.for([
  ['a bad key, in case a login is refreshed', failed('auth', 'x'), 500, 2],
  ['a server error, by time', failed('provider', 'x'), 20_000, 7],
  ['a server error between long answers', failed('provider', 'x'), 300_000, 3],
  ['a server error with no pause', failed('provider', 'x'), 0, 20],
  ['a short rate limit', failed('rate_limit', 'x', 30_000), 30_000, 5],
  ['a long rate limit', failed('rate_limit', 'x', 3_600_000), 0, 1],
])('bounds the retries of %s', ([, error, pauseMs, limit]) => {
  const turn = newTurn();
  for (let errors = 1; errors <= limit; errors++) {
    turn.retrying(error);
    expect(turn.stopSignal.aborted).toBe(errors === limit);
    vi.advanceTimersByTime(pauseMs);
  }
  expect(turn.stopped).toBe(error);
});

test('stops a program that stays silent after a rate limit of unknown length, and no other', () => {
  const [silent, recovered] = [newTurn(), newTurn()];
  for (const turn of [silent, recovered]) turn.retrying(failed('rate_limit', 'x'));
  vi.advanceTimersByTime(59_000);
  expect(silent.stopped).toBeUndefined();
  recovered.usedTool('Read a.ts');
  vi.advanceTimersByTime(1000);
  expect([silent.stopped?.kind, recovered.stopped]).toEqual(['rate_limit', undefined]);
});

test('shows the wait', () => {
  const activity = vi.fn();
  newTurn({ activity }).retrying(failed('provider', 'API error: 500'), 8000);
  expect(activity).toHaveBeenCalledWith('Retrying in 8.0s: API error: 500');
});

test('forgets the errors that the program recovered from', () => {
  const turn = newTurn();
  for (let round = 0; round < 20; round++) {
    turn.retrying(failed('auth', 'x'));
    turn.usedTool('Read a.ts');
  }
  expect(turn.stopped).toBeUndefined();
});
