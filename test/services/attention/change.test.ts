import { expect, test } from 'vitest';
import { attentionInChange } from '../../../src/services/attention/change.ts';
import { describeDependencies } from '../../../src/services/attention/dependencies.ts';
import { silencedIn, testAwareIn } from '../../../src/services/attention/lines.ts';
import { changedFiles } from '../../../src/services/workspace/changed-files.ts';
import { Project } from '../../support/project.ts';

const lines = (...texts) => texts.map((text, line) => ({ file: 'a', line, text }));
const flagged = (find, texts) => find(lines(...texts), []).map(({ line }) => texts[line]);

test('a comment that switches a checker off is told from prose and from data', () => {
  const silencers = [
    'x = "a"  # noqa: E501',
    '# type: ignore[misc]',
    '/* eslint-disable */',
    '// @ts-expect-error',
    '// biome-ignore lint: why',
    '# rubocop:disable Style',
    'f() //nolint:errcheck',
    '/* istanbul ignore next */',
    '#[allow(dead_code)]',
  ];
  const others = ['// todo: ignore empty rows', '// We ignore the rest', 'write("# noqa")', 'npm ci --no-ignore'];
  expect(flagged(silencedIn, [...silencers, ...others])).toEqual(silencers);
});

test('an edited line that had its comment before is not new', () => {
  expect(silencedIn(lines('b()  # noqa', 'c()  # noqa'), lines('a()  # noqa'))).toMatchObject([{ line: 1 }]);
});

test('code that looks for a test runner', () => {
  const aware = ["if (process.env.NODE_ENV === 'test')", 'if "pytest" in sys.modules:', 'if testing.Testing() {'];
  const others = ['// Jest sets JEST_WORKER_ID', "process.env.NODE_ENV === 'production'", '#[cfg(test)]'];
  expect(flagged(testAwareIn, [...aware, ...others])).toEqual(aware);
});

test.each([
  [
    'package.json',
    '{"version": "1", "dependencies": {"a": "1"}}',
    '\uFEFF{"version": "2", "dependencies": {"a": "1"}}',
    undefined,
  ],
  [
    'package.json',
    '{"dependencies": {"a": "1", "b": "1"}}',
    '{"devDependencies": {"a": "2", "c": "1"}}',
    'Adds c 1. Changes a 2. Removes b.',
  ],
  ['pyproject.toml', '', '[project.optional-dependencies]\r\nweb = ["flask>=3"]', 'Adds flask >=3.'],
  ['x/Cargo.toml', '', "[target.'cfg(unix)'.dependencies]\nlibc = '0.2'", 'Adds libc 0.2.'],
  ['requirements/dev.txt', 'a==1\n', '# b\r\na==2  # why\r\n', 'Changes a ==2.'],
  ['go.mod', 'module a.b/c\n', 'module a.b/c\nrequire (\n\tx.y/z v1.0.0 // indirect\n)\n', 'Adds x.y/z v1.0.0.'],
  ['pom.xml', '', '<p><dependency><groupId>g</groupId><artifactId>a</artifactId></dependency></p>', 'Adds g:a.'],
  ['package.json', '{}', '{', 'It was changed, and Hive cannot read which dependencies it names.'],
])('the dependencies in %s', async (path, before, after, message) => {
  expect(await describeDependencies(path, before, after)).toBe(message);
});

test('a change is read by the roles of its files', async () => {
  const workflow = '.github/workflows/ci.yml';
  const files = { [workflow]: 'jobs: { lint: {}, test: {} }', 'app/migrations/0001_a.py': 'a', 'yarn.lock': 'a' };
  const project = new Project({ files });
  project.write({
    [workflow]: 'jobs: { test: {} }',
    'app/migrations/0001_a.py': 'b',
    'app/migrations/0001_b.py': 'c',
    'app/migrations/__init__.py': '',
    'yarn.lock': 'b',
    'my größe.js': '\nprocess.env.VITEST;\n',
    'setup.js': 'process.env.VITEST;\n',
    'guide.md': '# noqa\n',
  });
  const [base, commit] = [project.base, project.commit('Change')];
  const roles = [
    { path: 'setup.js', role: 'test' },
    { path: 'guide.md', role: 'docs' },
  ];
  const change = { base, commit, roles, files: await changedFiles(project.root, base, commit) };
  expect(await attentionInChange(project.root, change)).toEqual([
    { kind: 'test_aware', file: 'my größe.js', line: 2, message: 'process.env.VITEST;' },
    { kind: 'ci', file: workflow, message: 'It no longer has the job lint.' },
    { kind: 'dependency', file: 'yarn.lock', message: expect.stringContaining('no manifest') },
    { kind: 'migration', file: 'app/migrations/0001_a.py', message: expect.stringContaining('will not run it again') },
    { kind: 'migration', file: 'app/migrations/0001_b.py', message: 'It has the same number as 0001_a.' },
  ]);
});
