import { expect, test } from 'vitest';
import { waitIn } from '../../../../src/services/agents/programs/wait.ts';

const MINUTE = 60_000;
const NOON = new Date(2026, 0, 10, 12, 0);

test.for([
  ['Upgrade, or try again in 2 days 3 hours 5 minutes.', (51 * 60 + 5) * MINUTE],
  ['Try again in 1 day, 1 hour and 1 minute', (25 * 60 + 1) * MINUTE],
  ['Please try again in 1m30s. Visit the site', 90_000],
  ['try again in 300 milliseconds', 300],
  ['try again in less than a minute', MINUTE],
  ['Your quota will reset after 2h3m0s.', 123 * MINUTE],
  ['Try again in ~45 min.', 45 * MINUTE],
  ['or try again at 2:37 PM.', 158 * MINUTE],
  ['Try again at 12:00 PM.', MINUTE],
  ['Try again at 12:05 AM.', (12 * 60 + 6) * MINUTE],
  ['Try again at Jan 12th, 2026 11:59 AM.', 48 * 60 * MINUTE],
  ['Try again at Jan 2nd, 2026 1:00 PM.', 0],
  ['or try again later.', undefined],
])('%s', ([message, ms]) => {
  expect(waitIn(message, NOON)).toBe(ms);
});
