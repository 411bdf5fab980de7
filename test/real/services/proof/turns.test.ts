import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { MENDS } from '../../../support/samples.ts';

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

test("an agent's checkout and a check's have numbers of their own, and ports", async () => {
  const note = 'echo "$HIVE_CHECKOUT_NUMBER $HIVE_PORT: $HIVE_PORTS" >> "$HOME/seen"';
  const project = new Project({ config: { checks: { test: note } }, turns: { executor: [{ ...MENDS, sh: note }] } });
  await project.run();
  const seen = readFileSync(join(project.env.HOME, 'seen'), 'utf8').trim().split('\n');
  for (const line of seen) expect(line).toMatch(/^\d (\d+): \1( \d+){4}$/);
  expect(new Set(seen.map((line) => line[0]))).toEqual(new Set(['1', '2']));
});
