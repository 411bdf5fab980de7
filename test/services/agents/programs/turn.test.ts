import { expect, test } from 'vitest';
import { failed } from '../../../../src/core/outcome.ts';
import { Turn } from '../../../../src/services/agents/programs/turn.ts';

const newTurn = () => new Turn({ cwd: '/checkout', log() {}, activity() {} });

test.for([
  ['a bad key, in case a login is refreshed', false, failed('auth', 'x'), 2],
  ['a rate limit before any work', false, failed('rate_limit', 'x', 1000), 1],
  ['a server error before any work', false, failed('provider', 'x'), 3],
  ['a server error during work', true, failed('provider', 'x'), 9],
  ['a short rate limit during work', true, failed('rate_limit', 'x', 1000), 9],
  ['a long rate limit during work', true, failed('rate_limit', 'x', 3_600_000), 1],
  ['a rate limit of unknown length during work', true, failed('rate_limit', 'x'), 1],
])('bounds the retries of %s', ([, working, error, limit]) => {
  const turn = newTurn();
  if (working) turn.usedTool('Edit a.ts');
  for (let errors = 1; errors <= limit; errors++) {
    turn.retrying(error);
    expect(turn.stopSignal.aborted).toBe(errors === limit);
  }
  expect(turn.stopped).toBe(error);
});

test('forgets the errors that the program recovered from', () => {
  const turn = newTurn();
  for (let round = 0; round < 20; round++) {
    turn.retrying(failed('auth', 'x'));
    turn.usedTool('Read a.ts');
  }
  expect(turn.stopped).toBeUndefined();
});
