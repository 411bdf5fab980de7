import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { CRASHES, GREEN } from '../../support/samples.ts';

test('tasks are added, commented, closed and reopened', async () => {
  const project = new Project();
  const first = await project.json(
    'board',
    'add',
    "Robert'); DROP TABLE tasks",
    '--body',
    'Details',
    '--priority',
    'low',
  );
  expect(await project.json('board', 'add', 'Second', '--after', first.id)).toMatchObject({
    after: [first.id],
    state: 'open',
  });
  expect((await project.hive('board', 'add', 'Third', '--after', 't99')).code).toBe(2);
  await project.hive('board', 'comment', first.id, 'A remark');
  await project.hive('board', 'close', first.id);
  expect((await project.json('board', 'list')).map(({ title }) => title)).toEqual(['Second']);
  await project.hive('board', 'reopen', first.id);
  expect(await project.json('board', 'show', first.id)).toMatchObject({ ...first, comments: [{ body: 'A remark' }] });
});

test('a checklist is imported once, with an item waiting for its parts', async () => {
  const project = new Project();
  const list =
    '\uFEFF# To do\n\n- [ ] Parent\n  Its body.\n\t* [ ] Child\n- [X] Finished\n```\n- [ ] Sample\n```\n1. [ ] Last\n';
  project.write({ 'todo.md': list.replaceAll('\n', '\r\n') });
  expect(await project.json('board', 'import', 'todo.md')).toMatchObject([
    { id: 't1', title: 'Child' },
    { title: 'Parent', body: 'Its body.\n\nPart of: To do', after: ['t1'] },
    { title: 'Last', after: [] },
  ]);
  expect(await project.json('board', 'import', 'todo.md')).toEqual([]);
});

test('a board that cannot be written or read is an error, and hides no failure', async () => {
  const project = new Project({ files: GREEN, turns: { builder: [CRASHES] } });
  await project.hive('board', 'add', 'one');
  const database = new DatabaseSync(`${project.root}/.git/hive/hive.db`);
  database.exec("CREATE TRIGGER full BEFORE INSERT ON tasks BEGIN SELECT raise(FAIL, 'disk is full'); END");
  expect(await project.hive('loop')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/hive: .*out of cheese[\s\S]*disk is full/),
  });
  database.exec('DROP TABLE dependencies');
  database.close();
  for (const args of [['loop'], ['board', 'list']]) expect((await project.hive(...args)).code).toBe(1);
});
