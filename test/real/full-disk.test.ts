import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { HIVE } from '../support/machine.ts';
import { Project } from '../support/project.ts';
import { APPROVES, TASK } from '../support/samples.ts';

// A small disk that only this script can see.
const SCRIPT = `
mkdir disk && mount -t tmpfs -o size=20m tmpfs disk && cp -R "my repo" "$2/repo" || exit 9
export XDG_DATA_HOME="$PWD/disk/data"
node "$0" -C "$2/repo" "$1" --json
rm disk/filler
node "$0" -C "$2/repo" resume --json`;

test.each([
  ['the store', 'disk'],
  ['the checkouts alone', '.'],
])('a run goes on after the disk of %s was full, redoing only that step', (_, place) => {
  const fills = { sh: 'cat /dev/zero > "$OUTSIDE/disk/filler"' };
  const project = new Project({ tools: ['unshare', 'mount'], turns: { reviewer: [fills, APPROVES] } });
  const args = ['--map-root-user', '--mount', 'sh', '-c', SCRIPT, HIVE, TASK, place];
  const { stdout, stderr } = spawnSync('unshare', args, { cwd: project.outside, env: project.env, encoding: 'utf8' });
  const outputs = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  expect(outputs, stderr).toMatchObject([{ error: expect.stringMatching(/disk .*is full/) }, { status: 'verified' }]);
  expect(project.calls().map(({ role }) => role)).toEqual(['executor', 'reviewer', 'reviewer']);
});
