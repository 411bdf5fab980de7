import { availableParallelism } from 'node:os';
import { defineConfig, type TestProjectConfiguration } from 'vitest/config';

/** The slow tests by what they need. `real:cli` has the rest. */
const PARTS = {
  agents: ['services/agents/**/*', 'services/workspace/codex', 'operations/hook/programs', 'steps/probes', 'sandbox'],
  runners: ['services/proof/**/*', 'base/confine-caches'],
  forges: ['orchestration/forges/*', 'operations/ci/*', 'operations/hook/pre-push'],
  temporal: ['orchestration/engines/*'],
  browser: ['interfaces/dashboard/*', 'services/app/*', 'manual/guides'],
  registry: ['install'],
};

const globs = (paths: string[]): string[] => paths.map((path) => `test/real/${path}.test.ts`);
const real = (name: string, include: string[], exclude: string[] = []): TestProjectConfiguration => ({
  extends: true,
  test: {
    name: `real:${name}`,
    include: globs(include),
    exclude: globs(exclude),
    testTimeout: 300_000,
    hookTimeout: 900_000,
  },
});

export default defineConfig({
  test: {
    // Most of a test's time is spent waiting for processes, so even two cores keep several files busy.
    maxWorkers: Math.max(3, availableParallelism()),
    setupFiles: ['test/support/isolate.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: ['test/real/**'], testTimeout: 60_000 },
      },
      ...Object.entries(PARTS).map(([name, paths]) => real(name, paths)),
      real('cli', ['**/*'], Object.values(PARTS).flat()),
    ],
  },
});
