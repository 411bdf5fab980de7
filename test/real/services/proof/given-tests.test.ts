import { expect, test } from 'vitest';
import { underFreeName } from '../../../../src/services/proof/given/paths.ts';
import { openTestedTree, tryTests } from '../../../../src/services/proof/given/tests.ts';
import { maven } from '../../../services/proof/catalogue/maven.ts';
import { ProofProject } from '../../../services/proof/proof-project.ts';
import { TOOLCHAINS } from './toolchains.ts';

const javaTest = (name, body) =>
  `package sample;\npublic class ${name}Test {\n  @org.junit.Test public void it() { ${body} }\n}\n`;

/** `given` makes a test of a name that asserts an expression. The project has the one named Old. */
const PROJECTS = {
  pytest: {
    check: 'pytest',
    given: (name, claim) => [`tests/test_${name}.py`, `CLAIM = ${claim}\ndef test_it():\n    assert CLAIM\n`],
  },
  'go test': {
    check: 'go test ./...',
    files: { 'go.mod': 'module sample\n\ngo 1.19\n' },
    given: (name, claim) => [
      `${name}_test.go`,
      `package sample\nimport "testing"\nfunc Test${name}(t *testing.T) { if !(${claim}) { t.Fail() } }\n`,
    ],
  },
  'cargo test': {
    check: 'cargo test',
    files: { 'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\n', 'src/lib.rs': '' },
    given: (name, claim) => [`tests/${name}.rs`, `#[test]\nfn it() { assert!(${claim}); }\n`],
  },
  Maven: {
    check: maven.config.checks.test,
    files: { 'pom.xml': maven.files['pom.xml'] },
    given: (name, claim) => [
      `src/test/java/sample/${name}Test.java`,
      javaTest(name, `org.junit.Assert.assertTrue(${claim});`),
    ],
  },
  // Only its exit code is seen.
  'node:test': {
    check: 'for file in test/*.js; do node $file || exit 1; done',
    given: (name, claim) => [`test/${name}.js`, `require('node:assert')(${claim});\n`],
  },
};

test.for(Object.entries(PROJECTS))(
  '%s: a failing test is told from one that does not load',
  async ([runner, { check, files, given }]) => {
    const all = { ...files, ...Object.fromEntries([given('Old', '1 == 1')]) };
    const sample = new ProofProject(all, { checks: { test: check } }, await TOOLCHAINS[runner]());
    const tests = [given('Fails', '1 == 2'), given('Broken', '1 == = 2'), given('Passes', '2 == 2')];
    const trials = await tryTests(
      await openTestedTree(sample.context, { base: sample.base, candidate: sample.base }),
      tests.map(([path, content]) => ({ path, content })),
    );
    expect(trials.map(({ result }) => result)).toEqual([
      'fails',
      'not run',
      runner === 'node:test' ? 'not run' : 'passes',
    ]);
  },
);

test('a test whose name is taken gets one that its runner still finds', () => {
  const paths = ['a.test.ts', 'tests/test_a.py', 'a_test.go', 'tests/a.rs', 'ATest.java'];
  const renamed = paths.map((path) => underFreeName({ path, content: 'class ATest' }, paths));
  expect(renamed.map(({ path }) => path)).toEqual([
    'a_2.test.ts',
    'tests/test_a_2.py',
    'a_2_test.go',
    'tests/a_2.rs',
    'A2Test.java',
  ]);
  expect(renamed.at(-1).content).toBe('class A2Test');
});
