import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { hive: 'src/cli/main.ts', index: 'src/index.ts', reaper: 'src/process/reaper.ts' },
  // Every run loads these, and finding their hundreds of files would take longer than the run itself.
  deps: {
    alwaysBundle: ['zod', 'yaml', 'execa', 'commander', 'which', 'env-paths', 'fastest-levenshtein'],
    onlyBundle: false,
  },
  checks: { pluginTimings: false },
  target: 'node20',
  fixedExtension: false,
  logLevel: 'warn',
});
