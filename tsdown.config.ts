import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { hive: 'src/cli/main.ts', index: 'src/index.ts', reaper: 'src/process/reaper.ts' },
  target: 'node20',
  fixedExtension: false,
  logLevel: 'warn',
});
