import { expect, onTestFinished, test } from 'vitest';
import { dropTask } from '../../src/operations/board.ts';
import { importTasks } from '../../src/operations/import-tasks.ts';
import { openProject } from '../../src/operations/project.ts';
import { editTask } from '../../src/services/board/actions.ts';
import { Project } from '../support/project.ts';

async function open() {
  const project = await openProject(new Project().root);
  onTestFinished(() => project.database.close());
  return project;
}

test('an edit that would close a circle changes nothing, and closing names what it releases', async () => {
  const project = await open();
  for (const after of [[], ['t1'], ['t2'], ['t1', 't2']]) project.board.add({ title: 'Task', after });
  expect(() => editTask(project, 't1', { title: 'New', after: ['t3'] })).toThrow('t1 cannot wait for t3');
  expect(project.board.get('t1')).toMatchObject({ title: 'Task', after: [] });
  expect(editTask(project, '3', { body: 'Details', after: ['1'] })).toMatchObject({ body: 'Details', after: ['t1'] });
  expect((await dropTask(project, 't1')).released).toEqual(['t2', 't3']);
});

test('an import keeps headings, skips comments, and knows its items again after an edit', async () => {
  const project = await open();
  project.board.add({ title: 'By hand' });
  const part = (name) => `### ${name} ##\n- [ ] Test it\n- [ ] Test it\n`;
  const text = `# Plan\n${part('CSV')}<!--\n- [ ] XML\n-->\n${part('PDF')}# Later\n- [ ] Strip \`<!--\` <!-- why -->\n- [ ] By hand\n`;
  expect(importTasks(project, text, 'plan.md').map(({ title, body }) => [title, body])).toEqual([
    ['CSV: Test it', 'Part of: Plan > CSV'],
    ['PDF: Test it', 'Part of: Plan > PDF'],
    ['Strip `<!--`', 'Part of: Later'],
  ]);
  editTask(project, 't2', { title: 'Renamed' });
  expect(importTasks(project, text, 'plan.md')).toEqual([]);
});

test('an import knows underlined headings and plain bullets, and keeps no margin in a body', async () => {
  const project = await open();
  const text = [
    'Plan\n====\n\nCSV\n---\n- [ ] Test it\n      First line,\n      second line.\n\n      - A detail\n---',
    'PDF\n---\n- [ ] Test it\n- Reader\n  - [ ] Fonts\n- Writer\n  - [ ] Fonts\n',
  ].join('\n\n');
  expect(importTasks(project, text, 'plan.md').map(({ title, body }) => [title, body])).toEqual([
    ['CSV: Test it', 'First line,\nsecond line.\n\n- A detail\n\nPart of: Plan > CSV'],
    ['PDF: Test it', 'Part of: Plan > PDF'],
    ['Reader: Fonts', 'Part of: Plan > PDF > Reader'],
    ['Writer: Fonts', 'Part of: Plan > PDF > Writer'],
  ]);
});
