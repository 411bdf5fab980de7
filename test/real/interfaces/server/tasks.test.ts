import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runPhases } from '../../../../src/operations/own-phases.ts';
import { Project } from '../../../support/project.ts';
import { serve } from '../../../support/served.ts';

test('a task is claimed once, and never done before what it waits for', async () => {
  const project = new Project();
  const { client } = await serve(project);
  const first = await client.createTask({ title: 'Lay the floor' });
  const second = await client.createTask({ title: 'Move in', after: [first.id] });

  await expect(client.claimTask({ id: second.id })).rejects.toMatchObject({ status: 422, message: 't2 waits for t1.' });
  await expect(client.completeTask({ id: second.id })).rejects.toThrow('t2 waits for t1.');
  await expect(client.completeTask({ id: first.id })).rejects.toThrow('not claimed');
  await expect(client.claimTask({ id: 't9' })).rejects.toMatchObject({ status: 404 });
  const claims = await Promise.allSettled([1, 2, 3].map(() => client.claimTask({ id: first.id })));
  expect(claims.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);

  expect(await client.releaseTask({ id: first.id })).toMatchObject({ state: 'open' });
  for (const { id } of [first, second]) {
    await client.claimTask({ id });
    await client.completeTask({ id, note: 'By hand.' });
  }
  await expect(client.reopenTask({ id: first.id })).rejects.toThrow('t2 waits for t1 and is done');
  expect(await project.json('board', 'show', 't2')).toMatchObject({
    state: 'done',
    comments: [{ body: 'By hand.' }, { body: expect.stringContaining('has not checked') }],
  });
});

test('lists come in pages, and the client serves as the board of runPhases', async () => {
  const project = new Project();
  const { client } = await serve(project);
  for (const title of ['a', 'b', 'c', 'd', 'e']) await client.createTask({ title });
  await client.prioritiseTask({ id: 't4', priority: 'high' });
  async function titles(state, cursor?) {
    const { items, next } = await client.listTasks({ state, limit: 2, cursor });
    return [items.map(({ title }) => title).join(''), ...(next ? await titles(state, next) : [])];
  }
  expect(await titles('open')).toEqual(['da', 'bc', 'e']);
  for (const id of ['t1', 't2', 't5']) await client.closeTask({ id });
  expect(await titles('closed')).toEqual(['eb', 'a']);
  expect(await titles('unfinished')).toEqual(['dc']);

  const diagnosticsFile = join(project.root, '.git/hive/diagnostics.jsonl');
  for (const why of ['one', 'two', 'three']) {
    const phases = [{ name: 'deploy', run: () => new Error(why) }];
    expect(await runPhases({ phases, board: client.board, diagnosticsFile })).toMatchObject({ fixTask: 't6' });
  }
  expect((await client.getTask({ id: 't6' })).comments).toHaveLength(2);
  const page = await client.listDiagnostics({ limit: 2 });
  expect(page.items).toMatchObject([{ error: 'three' }, { error: 'two' }]);
  expect(await client.listDiagnostics({ cursor: page.next })).toMatchObject({ items: [{ error: 'one' }], next: null });
  appendFileSync(diagnosticsFile, `${JSON.stringify({ error: 'old', timestamp: '2001-01-01T00:00:00Z' })}\n`);
  expect(await client.listDiagnostics({ days: 7, limit: 2 })).toEqual(page);
  await expect(client.cost({ timeZone: 'Atlantis' })).rejects.toMatchObject({ status: 400 });
  await expect(client.createTask({ title: '' })).rejects.toThrow(/^"title" is empty.$/);
  expect((await client.statistics()).failures).toEqual([{ phase: 'deploy', kind: 'crash', count: 3 }]);
});
