import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';

const TEST = "require('node:test').test('a', () => {});\n";
const CHANGED = {
  'support/expected.js': '',
  'support/format.js': "require('./pad.js');\n",
  'support/pad.js': '',
  'testing/data.py': '',
  'mocks/answers.json': '',
  'src/testing/a.js': '',
  'src/fixtures/count.js': '',
  'test/fixtures/count.js': '',
  'calc/testing/a.py': '',
  'helpers/unused.js': '',
  'server/docs/share.js': '',
  'examples/basic.js': '',
  'data/cases.json': '',
  'views/cart.html': '',
  'logo.svg': '',
  'README.md': '',
  'jest.config.js': '',
  'yarn.lock': '',
  'test/b.test.js': TEST,
};

test('--explain says what each file is taken for and what would run, and runs nothing', async () => {
  const project = new Project({
    config: { checks: { test: 'touch "$HOME/ran"', web: { run: 'false', paths: ['web'] } }, limits: { mutants: 20 } },
    files: {
      ...CHANGED,
      'calc/__init__.py': '',
      'index.js':
        "require('./support/format.js'); require('./src/fixtures/count'); import('./server/docs/share.js'); render('views/cart.html'); // We support testing.",
      'test/a.js':
        "require('../support/expected.js'); require('../src/testing/a.js'); read(join('mocks', name), 'data/cases.json');",
      'test/test_a.py': 'from testing import data\nimport calc.testing.a\n',
    },
  });
  project.write(Object.fromEntries(Object.entries(CHANGED).map(([path, text]) => [path, `${text}f(1)\n`])));
  const { code, stdout } = await project.hive('check', '--explain');
  expect(stdout).toMatchInlineSnapshot(`
    "
      docs     README.md               it is text for people
      code     calc/testing/a.py       it is source code
      test     data/cases.json         only tests use it, such as test/a.js
      docs     examples/basic.js       it is an example that nothing was seen to load
      code     helpers/unused.js       it is source code
      gate     jest.config.js          it configures the checks
      unknown  logo.svg                Hive saw nothing use it
      test     mocks/answers.json      only tests use it, such as test/a.js
      code     server/docs/share.js    index.js loads it
      code     src/fixtures/count.js   index.js loads it
      code     src/testing/a.js        it is source code
      test     support/expected.js     only tests load it
      code     support/format.js       index.js loads it
      code     support/pad.js          index.js loads it
      test     test/b.test.js          it is named like a test
      test     test/fixtures/count.js  it lies among the tests, and the product does not load it
      test     testing/data.py         only tests load it
      code     views/cart.html         index.js names it
      gate     yarn.lock               it configures a build or a tool

      Checks: touch "$HOME/ran"
      Left out, since none of their paths changed: web
      Run all tests on the base.
      Run all tests on the new code.
      Run the base's version of data/cases.json, jest.config.js, mocks/answers.json and 4 more over the new code, and the new version over the base's code.
      See which of 7 changed lines of code the tests run.
      Put up to 14 small faults into those lines, each in a confined run.
    "
  `);
  expect([code, await project.json('runs')]).toEqual([0, []]);
  expect(existsSync(`${project.env.HOME}/ran`)).toBe(false);
});
