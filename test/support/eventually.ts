import { vi } from 'vitest';

/** It gives up before a quick test's 60 s are over, so that its own error is the one that is shown. */
export const eventually = (check, timeout = 45_000) => vi.waitFor(check, { timeout, interval: 50 });
