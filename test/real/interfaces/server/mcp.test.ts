import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { HANGS, MENDS, TASK } from '../../../support/samples.ts';
import { isAlive } from '../../../support/served.ts';
import { connectMcp } from './mcp-client.ts';

const LONG = 'Größe zählt.\n'.repeat(4000);

test("an editor's agent runs a task, works the board, and leaves nothing behind", async () => {
  const project = new Project({
    turns: { executor: [{ ...MENDS, write: { ...MENDS.write, 'long.txt': LONG }, sh: 'cat long.txt' }, HANGS] },
  });
  const { client, call } = await connectMcp(project);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toContain('start_run');
  expect(names).not.toContain('approve_run');
  const { id, status } = await call('start_run', { task: TASK });
  expect(status).toBe('running');
  const { run, events, last } = await call('follow_run', { id, wait: 50 });
  expect(run.status).toBe('verified');
  expect(events).toContainEqual(expect.objectContaining({ phase: 'tester', outcome: 'passed' }));
  expect((await call('follow_run', { id, after: last })).events).toEqual([]);
  expect((await call('get_receipt', { id })).receipt).toMatchObject({ run: id, checks: [{ exitCode: 0 }] });

  async function pieces(name, input, from = 0) {
    const { diff, text = diff, cut, more = cut, next } = await call(name, { ...input, from });
    expect(text.length).toBeLessThanOrEqual(20_000);
    return [text, ...(more ? await pieces(name, input, next) : [])];
  }
  const step = events.find(({ phase }) => phase === 'executor').key;
  expect((await pieces('get_log', { id, step })).join('')).toContain(LONG);
  expect((await pieces('get_diff', { id })).join('')).toBe(project.git('diff', run.base, run.commit));

  await call('create_task', { title: 'Write the manual' });
  expect(await call('edit_task', { id: 't1', body: 'Briefly.' })).toMatchObject({ body: 'Briefly.' });
  await call('claim_task', { id: 't1' });
  await expect(call('claim_task', { id: 't1' })).rejects.toThrow('t1 is active.');
  await expect(call('create_task', { title: 5 })).rejects.toThrow('title');
  await call('complete_task', { id: 't1' });
  expect(await project.board()).toMatchObject([{ state: 'done' }]);

  const hanging = await call('start_run', { task: TASK });
  await expect.poll(() => project.calls('executor'), { timeout: 30_000 }).toHaveLength(2);
  await client.close();
  expect(await project.json('show', hanging.id)).toMatchObject({ status: 'cancelled' });
  expect(isAlive(project.calls('executor')[1].pid)).toBe(false);
});

test('the list of a wide change is cut, and says by how much', async () => {
  const pages = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`docs/${index}.md`, `${index}\n`]));
  const project = new Project({ turns: { executor: [{ ...MENDS, write: { ...MENDS.write, ...pages } }] } });
  const { id } = await project.run();
  const { call } = await connectMcp(project);
  for (const answer of [await call('preview_apply', { id }), await call('get_diff', { id, files: true })]) {
    expect([answer.files.length, answer.filesLeftOut]).toEqual([100, 21]);
  }
});
