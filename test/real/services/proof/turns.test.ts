import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';

test('checks that collide are run again alone, and then one at a time', async () => {
  const project = new Project();
  // The first run of the check keeps the lock until another has failed to get it.
  const script = `cd '${project.outside}'
    mkdir lock || { echo >> collisions; exit 1; }
    until [ -e collisions ]; do sleep 0.1; done
    rm -r lock`;
  project.configure({ checks: { test: script } });
  project.base = project.commit('Configure');
  project.write({ 'notes.txt': '' });
  const both = () => Promise.all([project.hive('check', '--json'), project.hive('check', '--json')]);
  const first = await both();
  expect(first.map(({ json }) => json.status)).toEqual(['checked', 'checked']);
  expect(first.map(({ stderr }) => stderr).join()).toContain('one at a time');
  expect((await both()).map(({ stderr }) => stderr).join()).not.toContain('green alone');
});
