import { expect, test } from 'vitest';
import { INTO, PLANNING, planned, roles } from '../../support/loop.ts';
import { Project } from '../../support/project.ts';
import { adds, GREEN } from '../../support/samples.ts';

test('a goal is planned, built in order, reflected on, and applied', async () => {
  const turns = {
    ...PLANNING,
    architect: [planned(['two', 'one'], ['one'])],
    'builder:one': [adds('one')],
    'builder:two': [{ ...adds('two'), sh: 'test -f src/one.js' }],
    reflector: [{ say: { lessons: ['Export one thing.', 'export ONE thing'] } }],
  };
  const project = new Project({
    files: GREEN,
    turns,
    config: { notify: 'echo "$HIVE_EVENT $HIVE_MESSAGE" >> "$HOME/news"' },
  });
  const { code, json } = await project.hive('loop', '--goal', 'Grow', '--jobs', '2', '--json');
  expect([code, roles(project)]).toEqual([0, 'pm scout architect builder critic builder critic reflector pm']);
  expect(json).toMatchObject({ status: 'done', landed: [{ title: 'one' }, { title: 'two' }] });
  expect(json.spendByPhase).toContainEqual({
    name: 'builder',
    calls: 2,
    cost: null,
    tokens: null,
    callsOfUnknownCost: 2,
  });
  expect(project.calls('pm')[1].prompt).toMatch(
    /Done, newest first:\n- two\n {2}Gaps in the tests:[\s\S]*- one[\s\S]*Export one thing/,
  );
  expect(await project.json('memory', 'search', 'exports "OR')).toMatchObject([{ text: 'Export one thing.' }]);
  expect(project.read('../home/news')).toBe(`landed Landed on ${INTO}: one\nlanded Landed on ${INTO}: two\n`);
  expect([(await project.hive('apply', INTO)).code, project.read('src/two.js')]).toEqual([0, 'exports.two = true;\n']);
});
