import { defineConfig } from 'tsdown';
import { bundleWorkflow } from './scripts/workflow-bundle.mjs';
import { configJsonSchema, SCHEMA_FILE } from './src/config/json-schema.ts';
import { WORKFLOW_BUNDLE } from './src/engines/temporal/protocol.ts';

export default defineConfig({
  entry: {
    hive: 'src/cli/main.ts',
    index: 'src/index.ts',
    client: 'src/server/api/client.ts',
    reaper: 'src/process/reaper.ts',
    'demo-agent': 'src/demo/agent.ts',
  },
  // Every run loads these, and finding their hundreds of files would take longer than the run itself.
  deps: {
    alwaysBundle: ['zod', 'yaml', 'cross-spawn', 'commander', 'which', 'env-paths', 'fastest-levenshtein'],
    onlyBundle: false,
  },
  checks: { pluginTimings: false },
  target: 'node20',
  fixedExtension: false,
  logLevel: 'warn',
  plugins: [
    {
      name: 'json-schema',
      generateBundle() {
        const source = `${JSON.stringify(configJsonSchema(), null, 2)}\n`;
        this.emitFile({ type: 'asset', fileName: SCHEMA_FILE, source });
      },
    },
    {
      name: 'temporal-workflow',
      async generateBundle() {
        this.emitFile({ type: 'asset', fileName: WORKFLOW_BUNDLE, source: await bundleWorkflow() });
      },
    },
  ],
});
