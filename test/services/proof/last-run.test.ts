import { afterEach, expect, test, vi } from 'vitest';
import { areSelectionsSlow, rememberSelection } from '../../../src/services/proof/last-run.ts';

afterEach(() => vi.useRealTimers());

const CHECKS = [{ name: 'test', run: 'npm test' }];
const LINT = { milliseconds: 60_000 };

test.each([
  ['nearly as long as the whole', [{ milliseconds: 9000 }], [{ milliseconds: 10_000 }], true],
  ['half as long', [{ milliseconds: 6000 }], [{ milliseconds: 12_000 }], false],
  ['too short to matter', [{ milliseconds: 900 }], [{ milliseconds: 1000 }], false],
  ['without the slow linter', [LINT, { milliseconds: 9000 }], [LINT, { milliseconds: 10_000 }], false],
])('a run of some files that is %s', (_, some, whole, isSlow) => {
  vi.useFakeTimers();
  const context = { cache: new Map() };
  rememberSelection(context, CHECKS, some, whole);
  expect(areSelectionsSlow(context, CHECKS)).toBe(isSlow);
  vi.advanceTimersByTime(25 * 3600_000);
  expect(areSelectionsSlow(context, CHECKS)).toBe(false);
});
