// Code that the tests run in a container, where Hive cannot follow it.
import { describe, expect, test } from 'vitest';
import { Project } from '../../../../support/project.ts';
import { equip, TOOLCHAINS } from '../toolchains.ts';

/** Runs a command that sees the checkout, but none of Hive's folders and variables. */
const ENGINE = `#!/bin/sh
exec bwrap --ro-bind / / --tmpfs /tmp --bind . /tmp/app --chdir /tmp/app --clearenv "$@"
`;

const SAMPLES = {
  'node:test': {
    check: 'node --test',
    code: ['a.js', 'exports.total = () => {\n  return 1 + 1;\n};\n'],
    // As a client library does, this test knows the engine only by its socket.
    tests: (total) => ({
      'package.json': '{}',
      'test/a.js': `require('../a.js');
require('node:test')('other', () => {});
require('node:test')('total', async () => {
  const engine = require('net').createServer((socket) => socket.end()).listen('docker.sock');
  await require('events').once(require('net').connect('docker.sock').resume(), 'close');
  engine.close();
  require('child_process').execFileSync('./engine', ['${process.execPath}', '-e', "assert.equal(require('./a.js').total(), ${total})"]);
});`,
    }),
    engine: 'engine',
  },
  pytest: {
    check: 'pytest',
    code: ['a.py', 'def total():\n    return 1 + 1\n'],
    tests: (total) => ({
      '.gitignore': '__pycache__\n',
      'test_a.py': `import a, subprocess
def test_other():
    pass
def test_total():
    subprocess.check_call(["./docker", "/usr/bin/python3", "-c", "import a; assert a.total() == ${total}"])
`,
    }),
    engine: 'docker',
  },
};

describe.each(Object.entries(SAMPLES))('under %s', (runner, { check, code: [path, code], tests, engine }) => {
  async function checkWith(total) {
    const toolchain = await TOOLCHAINS[runner]();
    const files = { [path]: code, [engine]: ENGINE, ...tests(total) };
    const config = { checks: { test: check }, limits: { mutants: 0 } };
    const tools = [...(toolchain.tools ?? []), 'bwrap'];
    const project = equip(new Project({ ...toolchain, tools, files, config }), toolchain);
    project.write({ [path]: code.replace('1 + 1', '2') });
    return project.json('check');
  }

  test('its lines are unmeasured, and not unrun', async () => {
    expect(await checkWith(2)).toMatchObject({ status: 'checked', proof: { lines: null, strength: 'unknown' } });
  });

  test('a test that failed before is not excused, since it may run the change', async () => {
    const { failure } = await checkWith(3);
    expect(failure).toMatchObject({ kind: 'check_failed', message: expect.stringContaining('total') });
  });
});
