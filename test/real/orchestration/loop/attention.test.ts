import { expect, test } from 'vitest';
import { INTO, withTasks } from '../../../support/loop.ts';
import { adds, writes } from '../../../support/samples.ts';

test('builders hear of each other, and the user, the pm and the reflector hear what they left', async () => {
  const migration = (name) => writes({ [`migrations/0056_${name}.sql`]: `create table ${name};\n` });
  const project = await withTasks(['tags', 'likes'], {
    turns: {
      'builder:tags': [
        { ...writes({ 'src/clamp.js': 'throw new Error("THE-REAL-ERROR");\n' }), say: { risks: 'DEDUPE-FIRST' } },
        { ...migration('tags'), sh: 'git checkout HEAD~1 -- src' },
      ],
      'builder:likes': [{ ...adds('likes'), ...migration('likes') }],
      'critic:likes': [{ say: { verdict: 'pass', score: 61, summary: 'MAY-LOSE-DATA' } }],
      pm: [{ say: { milestone: null } }],
    },
  });
  const { code, stdout } = await project.hive('loop', '--jobs', '2', '--goal', 'Be social');
  expect([code, stdout]).toEqual([0, expect.stringContaining('2 of 2 changes need a look')]);
  for (const text of [stdout, (await project.hive('show', INTO)).stdout])
    for (const part of ['DEDUPE-FIRST', 'MAY-LOSE-DATA', 'same number as 0056_tags']) expect(text).toContain(part);
  expect(project.calls('builder').find(({ title }) => title === 'likes').prompt).toMatch(/others_build_now>\n- tags/);
  expect(project.calls('reflector')[0].prompt).toContain('THE-REAL-ERROR');
  expect(project.calls('pm')[0].prompt).toContain('DEDUPE-FIRST');
});
