import { expect, vi } from 'vitest';

/** It gives up before the test's own time is over, so that its error is the one that is shown. */
export function eventually(check) {
  const isReal = expect.getState().testPath.includes('/test/real/');
  return vi.waitFor(check, { timeout: isReal ? 120_000 : 45_000, interval: 50 });
}
