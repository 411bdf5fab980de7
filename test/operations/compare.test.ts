import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { MENDS } from '../support/samples.ts';

const PRINT = "console.log('a\\nb\\nc'); console.log(require('./src/clamp.js').clamp(77, 0, 10))";

function changed() {
  const project = new Project();
  project.write(MENDS.write);
  return project;
}

test('shows only what differs, for the working tree or a commit', async () => {
  const project = changed();
  const { code, stdout } = await project.hive('compare', '--', 'node', '-e', PRINT);
  expect([code, stdout]).toEqual([1, '  c\n- 77\n+ 10\nchanged (exit 0)\n']);
  const commit = project.commit('Mend it');
  const inFolder = ['-C', join(project.root, 'src'), '--json'];
  const { json } = await project.hive('compare', commit, '--base', 'HEAD~1', ...inFolder, '--', 'grep -q min clamp.js');
  expect(json).toMatchObject({ changed: true, before: { exit: 1 }, after: { exit: 0 }, difference: '' });
});

test.for([
  ['the names of the checkouts', 'pwd; basename "$PWD"; echo "$HIVE_PORT" >&2', 0, { changed: false }],
  [
    'bytes that are no text',
    String.raw`grep -q min src/clamp.js && printf '\376' || printf '\377'`,
    1,
    { changed: true },
  ],
  ['a missing program', 'no-such-program', 1, { changed: null, doubt: 'not_started' }],
  [
    'a change beside unstable output',
    'node -p "Math.random()"; grep -c min src/clamp.js',
    1,
    { changed: null, doubt: 'unstable', difference: '  [differs from run to run]\n- 0\n+ 1' },
  ],
])('judges %s', async ([, command, exit, result]) => {
  const { code, json } = await changed().hive('compare', '--json', '--', command);
  expect({ code, ...json }).toMatchObject({ code: exit, ...result });
});

test.for([
  [['node', 'x.js'], 'after "--"'],
  [['nowhere', '--', 'true'], '"nowhere" is not a commit'],
  [['--', 'true'], 'Nothing to compare'],
])('refuses %j', async ([args, message]) => {
  const { code, stderr } = await new Project().hive('compare', ...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
