import { defineConfig } from 'tsdown';
import { bundleWorkflow } from './scripts/workflow-bundle.mjs';
import { WORKFLOW_BUNDLE } from './src/orchestration/engines/temporal/protocol.ts';
import { configJsonSchema, SCHEMA_FILE } from './src/services/config/json-schema.ts';
import { ECOSYSTEMS } from './src/services/ecosystems/table.ts';
import { COMPONENT } from './src/services/source/parse.ts';

// The package has four times the grammars that Hive reads, so users get copies of these and not the package.
const PARSERS = 'node_modules/@vscode/tree-sitter-wasm';
const grammars = ECOSYSTEMS.flatMap(({ language }) => Object.values(language?.grammars ?? {})).filter(
  (name) => name !== COMPONENT,
);
const parsers = ['tree-sitter', ...new Set(grammars.map((name) => `tree-sitter-${name}`))];

export default defineConfig({
  entry: {
    hive: 'src/interfaces/cli/main.ts',
    index: 'src/interfaces/library.ts',
    client: 'src/interfaces/api/client.ts',
    browser: 'src/services/app/browser/main.ts',
    reaper: 'src/base/process/reaper.ts',
    'demo-agent': 'src/operations/demo/agent.ts',
  },
  // Every run loads these, and finding their hundreds of files would take longer than the run itself.
  deps: {
    alwaysBundle: [
      'zod',
      'yaml',
      'cross-spawn',
      'commander',
      'which',
      'picomatch',
      'shell-quote',
      'env-paths',
      'fastest-levenshtein',
      'parse-diff',
    ],
    onlyBundle: false,
  },
  // Other programs load these files as they are. See src/base/process/injected.ts.
  copy: [
    { from: ['src/**/injected/**/*', '!**/__pycache__/**'], flatten: false },
    {
      from: [
        ...parsers.map((name) => `${PARSERS}/wasm/${name}.wasm`),
        `${PARSERS}/LICENSE`,
        `${PARSERS}/cgmanifest.json`,
      ],
      to: 'dist/grammars',
    },
    { from: `${PARSERS}/wasm/tree-sitter.js`, to: 'dist/grammars', rename: 'tree-sitter.cjs' },
  ],
  // Node takes longer to find a hundred small files than to read a large one. Each group also gets all that it imports.
  outputOptions: {
    codeSplitting: {
      groups: [
        { name: 'cli', test: /src\/interfaces\/cli\/program\.ts$/, priority: 3 },
        { name: 'hook', test: /src\/interfaces\/cli\/commands\/hook\.ts$/, priority: 2 },
        { name: 'project', test: /src\/interfaces\/cli\/commands\/runs\.ts$/, priority: 1 },
        { name: 'work', test: /src\/interfaces\/cli\/commands\/(run|check)\.ts$/ },
      ],
    },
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
