import { expect, test } from 'vitest';
import { checksInCi, readCi } from '../../../src/services/config/ci/from-ci.ts';

const treeOf = (files) => ({ files: new Set(Object.keys(files)), read: async (path) => files[path] ?? '' });
const SECRET = ['$', '{{ secrets.KEY }}'].join('');
const MATRIX = ['$', '{{ matrix.extra }}'].join('');

const GITHUB = `
env: { TZ: UTC, KEY: "${SECRET}" }
jobs:
  windows: { runs-on: windows-latest, steps: [{ run: pytest --windows }] }
  style: { runs-on: ubuntu-latest, steps: [{ run: mypy . }] }
  test:
    runs-on: ubuntu-latest
    strategy: { matrix: { extra: [dev, all] } }
    services: { db: { image: "postgres:16" }, search: { image: elastic } }
    env: { DATABASE_URL: "postgres://postgres@localhost:5432/postgres" }
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get install libfoo
      - run: pip install pytest ".[${MATRIX}]"
      - { run: ./fetch.sh, env: { KEY: "${SECRET}" } }
      - { run: ./nightly.sh, if: "github.event_name == 'schedule'" }
      - run: ruff check
      - run: python -m pytest
      - run: twine upload dist/*
`;

test.each([GITHUB, GITHUB.replaceAll('\n', '\r\n')])(
  "GitHub's test job gives commands, variables and services",
  async (text) => {
    const tree = treeOf({ '.github/workflows/ci.yml': text, '.github/workflows/broken.yml': 'a: [' });
    expect(await readCi(tree)).toEqual({
      job: '"test" in .github/workflows/ci.yml',
      setup: 'export TZ=UTC && pip install pytest ".[dev]"',
      checks: { lint: 'export TZ=UTC && ruff check', test: 'export TZ=UTC && python -m pytest' },
      services: {
        postgres: expect.objectContaining({
          env: expect.objectContaining({ DATABASE_URL: 'postgres://postgres@127.0.0.1:$HIVE_PORT/postgres' }),
        }),
      },
      leftOut: ['machine', 'secret', 'condition', 'elastic'].map((word) => expect.stringContaining(word)),
    });
    expect(await checksInCi(tree)).toEqual(['mypy .', 'ruff check', 'python -m pytest']);
  },
);

test("GitLab's job inherits from its parents, and a step of several lines stops at a failed one", async () => {
  const text = `
variables: { MODE: ci }
default: { before_script: [npm ci] }
.node: { services: [redis], variables: { REDIS_URL: "redis://redis" } }
release: { script: [npm test, npm publish], only: [tags] }
unit:
  extends: .node
  script:
    - |
      npm run test:unit
      npm run test:api
`;
  expect(await readCi(treeOf({ '.gitlab-ci.yml': text }))).toMatchObject({
    setup: 'export MODE=ci && npm ci',
    checks: { test: 'set -e\nexport MODE=ci\nnpm run test:unit\nnpm run test:api' },
    services: { redis: { env: { REDIS_URL: 'redis://127.0.0.1:$HIVE_PORT' } } },
  });
});

test("a pull request's job comes before a release's, with one combination of its matrix", async () => {
  const filled = (expression) => ['$', `{{ ${expression} }}`].join('');
  const tree = treeOf({
    '.github/workflows/a.yml': 'on: release\njobs: { test: { steps: [{ run: tox -e manpage }] } }',
    '.github/workflows/b.yml': `on: [push, pull_request]
jobs:
  units:
    strategy: { matrix: { python: [["3.12", "312"]], include: [{ python: old, flags: --legacy }] } }
    steps:
      - run: tox -e py${filled('matrix.python[1]')} ${filled("matrix.flags || '-q'")}
`,
  });
  expect((await readCi(tree)).checks).toEqual({ test: 'tox -e py312 -q' });
});

test('the first combination counts in which a condition lets the tests run', async () => {
  const filled = (expression) => ['$', `{{ ${expression} }}`].join('');
  const text = `env: { NEWEST: "24" }
jobs:
  test:
    runs-on: ${filled('matrix.os')}
    strategy: { matrix: { os: [windows-latest, ubuntu-latest], node: [18, 22, 24] } }
    steps:
      - { run: npm test -- --coverage, if: "${filled('matrix.node == env.NEWEST')}" }
      - run: npm test -- ${filled('matrix.os')} ${filled('matrix.node')}${filled('matrix.absent')}
        if: matrix.node != env.NEWEST && matrix.node != 18
`;
  expect((await readCi(treeOf({ '.github/workflows/ci.yml': text }))).checks).toEqual({
    test: 'export NEWEST=24 && npm test -- ubuntu-latest 22',
  });
});

test("a step is what the project's scripts behind it do", async () => {
  const scripts = { build: 'tsc --build src test', prepare: 'npm publish', ci: 'xo && vitest run' };
  const tree = treeOf({
    'package.json': JSON.stringify({ scripts }),
    '.gitlab-ci.yml': 'unit: { script: [npm ci, npm run build, npm run prepare, npm run ci] }',
  });
  expect(await readCi(tree)).toMatchObject({
    setup: 'npm ci && npm run build',
    checks: { test: 'npm run ci' },
    leftOut: ['`npm run prepare`: it may publish something.'],
  });
});

test('to install a publisher is not to run it', async () => {
  const text = 'unit: { script: [pip install coveralls tox, "pip install twine && twine upload a", tox] }';
  expect(await readCi(treeOf({ '.gitlab-ci.yml': text }))).toMatchObject({
    setup: 'pip install coveralls tox',
    leftOut: [expect.stringContaining('twine upload')],
  });
});

test('a CI that runs no test gives nothing', async () => {
  expect(
    await readCi(treeOf({ '.gitlab-ci.yml': 'pages: { script: [pip install pytest, mkdocs build] }' })),
  ).toBeUndefined();
});

test('pytest is known by its older name', async () => {
  const job = 'jobs: { build: { runs-on: ubuntu-latest, steps: [{ run: cd tests/ && py.test }] } }';
  expect((await readCi(treeOf({ '.github/workflows/ci.yml': job }))).checks).toEqual({ test: 'cd tests/ && py.test' });
});
