import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../src/base/store/migrations.ts';
import { Project } from '../../support/project.ts';

const formats = MIGRATIONS.map((_, index) => index + 1);

// Each sample holds a verified run, a failed one with its fix task, one that waits for approval, a task and a lesson.
test.each(formats)('a store of format %i opens whole, and its waiting run goes on', async (format) => {
  const sample = (name) => join(import.meta.dirname, 'samples', String(format), name);
  const project = new Project();
  project.git('fetch', '-q', '--update-head-ok', sample('repository.bundle'), '+refs/*:refs/*');
  project.git('reset', '-q', '--hard');
  mkdirSync(join(project.root, '.git/hive'));
  for (const name of ['hive.db', 'diagnostics.jsonl'])
    copyFileSync(sample(name), join(project.root, '.git/hive', name));

  const runs = await project.json('runs');
  expect(runs.map(({ status }) => status)).toEqual(['waiting', 'failed', 'verified']);
  expect(await project.board()).toMatchObject([
    { id: runs[1].fixTask, fix: { phase: 'audit', work: 'Write two' } },
    { after: ['t1'] },
  ]);
  expect(await project.json('board', 'show', 't2')).toMatchObject({ comments: [{ body: 'A remark' }] });
  expect(await project.json('diagnostics')).toMatchObject([{ run_id: runs[1].id }]);
  expect(await project.json('memory', 'search', 'lessons')).toHaveLength(1);
  expect((await project.hive('verify', runs[2].commit)).code).toBe(0);
  await project.hive('approve', runs[0].id);
  expect(await project.json('resume')).toMatchObject({ status: 'verified', steps: [{ phase: 'executor' }, {}, {}] });
});

test('a store of a newer format is refused untouched', async () => {
  const project = new Project();
  const file = join(project.root, '.git/hive/hive.db');
  await project.hive('runs');
  const database = new DatabaseSync(file);
  database.exec(`PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  database.close();
  const before = readFileSync(file);
  expect(await project.hive('board', 'add', 'x')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('newer Hive'),
  });
  expect(readFileSync(file).equals(before)).toBe(true);
});
