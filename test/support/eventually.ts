import { vi } from 'vitest';

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 50 });
