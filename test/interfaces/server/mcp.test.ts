import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { HIVE } from '../../support/machine.ts';
import { Project } from '../../support/project.ts';
import { HANGS, MENDS, TASK } from '../../support/samples.ts';
import { isAlive } from './served.ts';

test("an editor's agent runs a task, works the board, and leaves nothing behind", async () => {
  const project = new Project({ turns: { executor: [MENDS, HANGS] } });
  const client = new Client({ name: 'editor', version: '1' });
  onTestFinished(() => client.close());
  const args = [HIVE, 'mcp', '-C', project.root];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: project.env }));
  async function call(name, input) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }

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

  await call('create_task', { title: 'Write the manual' });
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
