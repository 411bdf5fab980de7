/** From the bottom up. A folder may import only from itself and from those before it, types included. */
const ORDER = [
  'core',
  'base/text',
  'base/http',
  'base/process',
  'base/store',
  'services/workspace',
  'services/source',
  'services/ecosystems',
  'services/checkouts',
  'services/proof',
  'services/app',
  'services/probes',
  'services/attention',
  'services/agents',
  'services/config',
  'services/receipts',
  'services/board',
  'steps',
  'orchestration/project',
  'orchestration/merge-queue',
  'orchestration/engines',
  'orchestration/runs',
  'orchestration/loop',
  'orchestration/forges',
  'operations',
  'interfaces/api',
  'interfaces/server',
  'interfaces/library',
  'interfaces/cli',
];
const anyOf = (folders) => `^src/(${folders.join('|')})(/|\\.ts$)`;
const AT_RUNTIME = { dependencyTypesNot: ['type-only'] };
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...ORDER.map((folder, index) =>
      forbid(
        `${folder}-imports-only-downwards`,
        { path: anyOf([folder]) },
        { path: '^src/', pathNot: anyOf(ORDER.slice(0, index + 1)) },
      ),
    ),
    forbid('every-folder-has-a-place-in-the-order', { path: '^src/', pathNot: anyOf(ORDER) }, {}),
    forbid('no-cycles', {}, { circular: true }),
    forbid('core-does-no-io', { path: '^src/core/' }, { pathNot: '^src/core/|node_modules/zod/' }),
    // This keeps zod out of the Temporal workflow's bundle.
    forbid(
      'the-interpreter-loads-no-schema',
      { path: '^src/core/[^/]+$' },
      { path: '^src/core/schemas/|node_modules/', ...AT_RUNTIME },
    ),
    forbid(
      'interfaces-call-only-operations',
      { path: '^src/interfaces/' },
      { path: '^src/(steps|orchestration)/', ...AT_RUNTIME },
    ),
    forbid(
      'temporal-is-reached-only-through-its-index',
      { pathNot: '^src/orchestration/engines/temporal/' },
      { path: '^src/orchestration/engines/temporal/(?!index\\.ts$)|node_modules/@temporalio/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
