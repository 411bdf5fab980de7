/** Each folder may import only from those before it. Types may cross, since they leave nothing behind. */
const LAYERS = ['core', 'text', 'process', 'store', 'workspace|proof', 'agents', 'config'];
const RUNS_AT_RUNTIME = { dependencyTypesNot: ['type-only'] };

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true, viaOnly: RUNS_AT_RUNTIME } },
    { name: 'core-does-no-io', severity: 'error', from: { path: '^src/core/' }, to: { pathNot: '^src/core/' } },
    { name: 'nothing-imports-the-cli', severity: 'error', from: { pathNot: '^src/cli/' }, to: { path: '^src/cli/' } },
    ...LAYERS.map((layer, index) => ({
      name: `${layer}-imports-only-lower-layers`,
      severity: 'error',
      from: { path: `^src/(${layer})/` },
      to: { path: '^src/', pathNot: `^src/(${LAYERS.slice(0, index + 1).join('|')})/`, ...RUNS_AT_RUNTIME },
    })),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
