// Each runner tells of single tests, so that one that is switched off needs approval.
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { djangoAndTox, equip, fromNpm, nextest } from './toolchains.ts';

const RUBY = { tools: ['ruby', 'rake', 'rspec'] };
const withPackages =
  (...names) =>
  async () => {
    const { path } = await fromNpm(...names);
    return { path, setup: `ln -s ${dirname(path)} node_modules` };
  };
const npmTest = (test) => ({
  'package.json': JSON.stringify({ scripts: { test } }),
  '.gitignore': 'node_modules\ntest-results\n',
});
const DOUBLE_JS = ['twice.js', 'exports.twice = (n) => n * 2;\n'];
const DOUBLE_PY = ['twice.py', 'def twice(n):\n    return n * 2\n'];
const DOUBLE_RB = ['lib/twice.rb', 'def twice(n)\n  n * 2\nend\n'];

/** `n * 2` in the code becomes `n + 2`, which only the test for three notices. `off` switches that test off. */
const RUNNERS = {
  CTest: {
    toolchain: () => ({ tools: ['cmake', 'ctest', 'cc', 'make', 'as', 'ld'] }),
    files: {
      Makefile: 'test:\n\ttrue\n',
      'main.c':
        '#include <stdlib.h>\nint twice(int);\nint main(int c, char **v) { return twice(atoi(v[1])) != atoi(v[2]); }\n',
    },
    code: ['twice.c', 'int twice(int n) { return n * 2; }\n'],
    tests: [
      'CMakeLists.txt',
      'cmake_minimum_required(VERSION 3.10)\nproject(a C)\nenable_testing()\nadd_executable(a main.c twice.c)\nadd_test(NAME two COMMAND a 2 4)\nadd_test(NAME three COMMAND a 3 6)\n',
    ],
    off: [/add_test.NAME three.*\n/, ''],
  },
  minitest: {
    toolchain: () => RUBY,
    files: { Rakefile: "require 'rake/testtask'\nRake::TestTask.new\n" },
    code: DOUBLE_RB,
    tests: [
      'test/test_twice.rb',
      "require 'minitest/autorun'\nrequire 'twice'\ndescribe 'twice' do\n  it('\"two\" é') { assert_equal 4, twice(2) }\n  it('three') { assert_equal 6, twice(3) }\nend\n",
    ],
    off: ['{ assert_equal 6', '{ skip; assert_equal 6'],
  },
  RSpec: {
    toolchain: () => RUBY,
    code: DOUBLE_RB,
    tests: [
      'spec/twice_spec.rb',
      "require 'twice'\nRSpec.describe 'twice' do\n  it('two') { expect(twice(2)).to eq 4 }\n  it('three') { expect(twice(3)).to eq 6 }\nend\n",
    ],
    off: ["it('three", "xit('three"],
  },
  PHPUnit: {
    toolchain: () => ({ tools: ['php', 'phpunit'] }),
    files: {
      'phpunit.xml':
        '<phpunit bootstrap="twice.php" cacheResult="false"><testsuites><testsuite name="a"><directory>tests</directory></testsuite></testsuites></phpunit>',
    },
    code: ['twice.php', '<?php\nfunction twice($n) { return $n * 2; }\n'],
    tests: [
      'tests/TwiceTest.php',
      '<?php\nclass TwiceTest extends PHPUnit\\Framework\\TestCase {\n  function test_two() { $this->assertSame(4, twice(2)); }\n  function test_three() { $this->assertSame(6, twice(3)); }\n}\n',
    ],
    off: ['three() {', 'three() { $this->markTestSkipped();'],
  },
  nextest: {
    toolchain: nextest,
    files: {
      '.config/nextest.toml': '',
      'Cargo.toml': '[package]\nname = "a-b"\nedition = "2021"\n',
      '.gitignore': 'target\nCargo.lock\n',
    },
    code: ['src/lib.rs', 'pub fn twice(n: i32) -> i32 { n * 2 }\n'],
    tests: [
      'tests/twice.rs',
      '#[test]\nfn two() { assert_eq!(a_b::twice(2), 4); }\n#[test]\nfn three() { assert_eq!(a_b::twice(3), 6); }\n',
    ],
    off: ['fn three', '#[ignore]\nfn three'],
  },
  Django: {
    toolchain: djangoAndTox,
    files: {
      'manage.py':
        "import os\nfrom django.core.management import execute_from_command_line\nos.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\nexecute_from_command_line()\n",
      'settings.py': '',
    },
    code: DOUBLE_PY,
    tests: [
      'tests.py',
      'from django.test import SimpleTestCase\nfrom twice import twice\nclass T(SimpleTestCase):\n    def test_two(self): assert twice(2) == 4\n    def test_three(self): assert twice(3) == 6\n',
    ],
    off: ['three(self):', 'three(self): self.skipTest("later");'],
  },
  tox: {
    toolchain: djangoAndTox,
    check: 'tox',
    files: { 'tox.ini': '[testenv]\nskip_install = true\nallowlist_externals = pytest\ncommands = pytest\n' },
    code: DOUBLE_PY,
    tests: [
      'test_twice.py',
      'import pytest\nfrom twice import twice\ndef test_two(): assert twice(2) == 4\ndef test_three(): assert twice(3) == 6\n',
    ],
    off: ['def test_three', '@pytest.mark.skip\ndef test_three'],
  },
  'Playwright Test': {
    toolchain: withPackages('@playwright/test@1.66.1', 'uvu@0.5.6'),
    files: npmTest('playwright test'),
    code: DOUBLE_JS,
    tests: [
      'twice.spec.js',
      "const { test, expect } = require('@playwright/test');\nconst { twice } = require('./twice.js');\ntest('two', () => expect(twice(2)).toBe(4));\ntest('three', () => expect(twice(3)).toBe(6));\n",
    ],
    off: ["test('three", "test.fixme('three"],
  },
  uvu: {
    toolchain: withPackages('@playwright/test@1.66.1', 'uvu@0.5.6'),
    files: npmTest('uvu test'),
    code: DOUBLE_JS,
    tests: [
      'test/twice.mjs',
      "import { test } from 'uvu';\nimport { is } from 'uvu/assert';\nimport { twice } from '../twice.js';\ntest('two', () => is(twice(2), 4));\ntest('three', () => is(twice(3), 6));\ntest.run();\n",
    ],
    off: ["test('three", "test.skip('three"],
  },
};

RUNNERS['Playwright Test 1.33, which starts itself again for ES modules'] = {
  ...RUNNERS['Playwright Test'],
  toolchain: withPackages('@playwright/test@1.33.0'),
  files: { ...npmTest('playwright test'), 'playwright.config.mjs': 'export default {};\n' },
};

RUNNERS['uvu 0.3'] = {
  ...RUNNERS.uvu,
  toolchain: withPackages('uvu@0.3.3'),
  tests: ['test/twice.js', RUNNERS.uvu.tests[1].replace(/import (.*) from (.*);/g, 'const $1 = require($2);')],
};

test.for(Object.entries(RUNNERS))('%s', async ([, { toolchain, check, files, code, tests, off }]) => {
  const { setup, ...tools } = await toolchain();
  const config = { setup, checks: check && { test: check } };
  const project = equip(
    new Project({ ...tools, config, files: { ...files, ...Object.fromEntries([code, tests]) } }),
    tools,
  );
  project.write({ [code[0]]: code[1].replace('n * 2', 'n + 2') });
  expect((await project.json('check')).failure).toMatchObject({
    kind: 'check_failed',
    message: expect.stringMatching(/fails: .*three$/),
  });
  project.write({ [tests[0]]: tests[1].replace(...off) });
  expect((await project.json('check')).failure).toMatchObject({ kind: 'tampering', needsApproval: [tests[0]] });
});

test("a Vue file's script is measured, and its template is not", async () => {
  const { setup, path } = await withPackages('vitest@4.1.12', 'vue@3.5.48', '@vitejs/plugin-vue@6.1.2')();
  const component = (text, more) =>
    `<template><p>${text}</p></template>\n<script lang="ts">\nexport function size(n: number) {\n${more}  return n;\n}\nexport default {};\n</script>\n`;
  const files = {
    ...npmTest('vitest run --globals'),
    'vitest.config.mjs': "import vue from '@vitejs/plugin-vue';\nexport default { plugins: [vue()] };\n",
    'Cart.vue': component('Cart', ''),
    'cart.test.js': "import { size } from './Cart.vue';\ntest('size', () => expect(size(1)).toBe(1));\n",
  };
  const project = equip(new Project({ files, config: { setup, checks: undefined } }), { path });
  project.write({ 'Cart.vue': component('Cart', '  if (n < 0) {\n    return 0;\n  }\n') });
  expect((await project.json('check')).proof).toMatchObject({
    lines: { notRun: [{ file: 'Cart.vue', line: 5 }] },
    files: [{ measured: true }],
  });
  project.write({ 'Cart.vue': component('Basket', '') });
  expect((await project.json('check')).proof).toMatchObject({ strength: 'unknown', files: [{ measured: false }] });
});

test.concurrent.each([
  ['its default task', "task(:spec) { ruby 'test/test.rb' }\ntask default: :spec\n", 'checked'],
  ['a task that runs none of its tests', "task(:test) { puts 'Fine.' }\n", 'unverified'],
])('a Ruby project is checked by %s', async (_, Rakefile, status) => {
  const tests = "require 'minitest/autorun'\ndescribe('a') { it('b') { assert true } }\n";
  const files = { Rakefile, 'lib/a.rb': '', 'test/test.rb': tests };
  const project = new Project({ ...RUBY, files, config: { checks: undefined } });
  project.write({ 'lib/a.rb': 'A = 1\n' });
  expect((await project.json('check')).status).toBe(status);
});
