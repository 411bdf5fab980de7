import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { GREEN, TESTS, writes } from '../../../support/samples.ts';
import { serve } from '../../../support/served.ts';
import { connectMcp } from './mcp-client.ts';

test("an editor's agent cannot approve by answering a task, which a person can", async () => {
  const fewer = writes({ 'test/clamp.test.js': TESTS.replace(/^test\('lowers.*\n/m, '') });
  const project = new Project({ files: GREEN, config: { testChanges: 'person' }, turns: { builder: [fewer] } });
  const [{ client }, { call }] = await Promise.all([serve(project), connectMcp(project)]);
  await call('create_task', { title: 'Drop a test' });
  await project.hive('loop');

  await expect(call('answer_task', { id: 't1', text: 'yes' })).rejects.toThrow('only a person');
  expect((await call('list_tasks', {})).items).toMatchObject([{ state: 'blocked', needs: { kind: 'approval' } }]);
  expect(await client.answerTask({ id: 't1', text: 'yes' })).toMatchObject({ state: 'open' });
});

test("an editor's agent compares confined, and a person's program does not", async () => {
  const project = new Project();
  project.write(GREEN);
  const [{ client }, { call }] = await Promise.all([serve(project), connectMcp(project)]);
  const decoy = join(project.outside, 'decoy');
  const request = { command: `touch ${decoy} 2>&-; grep -c min src/clamp.js` };
  expect(await call('compare_command', request)).toMatchObject({ changed: true, difference: '- 0\n+ 1' });
  expect(existsSync(decoy)).toBe(false);
  expect(await client.compareCommand(request)).toMatchObject({ changed: true });
  expect(existsSync(decoy)).toBe(true);
});
