import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { HIVE, Project } from '../support/project.ts';
import { APPROVES, TASK } from '../support/samples.ts';

// A small disk that only this script can see.
const SCRIPT = `
mkdir disk && mount -t tmpfs -o size=20m tmpfs disk && cp -R "my repo" disk/repo && cd disk/repo || exit 9
export XDG_DATA_HOME="$PWD/../data"
node "$0" "$1" --json
rm ../filler
node "$0" resume --json`;

test('a run that the full disk interrupted goes on, redoing only that step', () => {
  const fills = { sh: 'cat /dev/zero > "$OUTSIDE/disk/filler"' };
  const project = new Project({ tools: ['unshare', 'mount'], turns: { reviewer: [fills, APPROVES] } });
  const args = ['--map-root-user', '--mount', 'sh', '-c', SCRIPT, HIVE, TASK];
  const { stdout, stderr } = spawnSync('unshare', args, { cwd: project.outside, env: project.env, encoding: 'utf8' });
  const outputs = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  expect(outputs, stderr).toMatchObject([{ error: expect.stringMatching(/disk .* is full/) }, { status: 'verified' }]);
  expect(project.calls().map(({ role }) => role)).toEqual(['executor', 'reviewer', 'reviewer']);
});
