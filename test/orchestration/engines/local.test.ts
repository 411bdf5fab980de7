import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { aborted } from 'node:util';
import { expect, test, vi } from 'vitest';
import { passed } from '../../../src/core/outcome.ts';
import { LocalEngine } from '../../../src/orchestration/engines/local.ts';
import { openRun } from './context.ts';

const NEVER = new AbortController().signal;

/** An agent that writes a file, calls `then`, and works on until it is stopped. */
const writesAndHangs = (text, then) => async (call) => {
  writeFileSync(join(call.cwd, 'half.txt'), text);
  then();
  await aborted(call.signal, call);
  return passed({ text: '' });
};

test('a recorded step is not done again', async () => {
  const call = vi.fn(async () => ({ outcome: 'failed', kind: 'crash', message: 'Broke.' }));
  const { context, request } = await openRun(call);
  const first = await new LocalEngine(context, NEVER).step(request('a'));
  expect([await new LocalEngine(context, NEVER).step(request('a')), call.mock.calls.length]).toEqual([first, 1]);
});

test("a paused step's outcome holds the agent's files and its earlier conversation", async () => {
  const { files, context, request } = await openRun(
    writesAndHangs('Half.', () => context.emit({ type: 'interrupt', resume: false })),
  );
  const author = { agent: 'mine', conversation: 'c1' };
  const facts = { work: { ...context.spec.given.work, author }, rejections: [] };
  const outcome = await new LocalEngine(context, NEVER).step(request('a', { facts }));
  expect(outcome).toMatchObject({ kind: 'blocked', interrupted: true, work: { offer: 'draft', author } });
  expect(files.git('show', `${outcome.work.commit}:half.txt`)).toBe('Half.');
});

test("a paused step's draft leaves a secret out", async () => {
  vi.stubEnv('MY_API_KEY', 'sk-a1b2c3d4e5f6g7h8i9j0');
  const { files, project, context, request } = await openRun(
    writesAndHangs(process.env.MY_API_KEY, () => context.emit({ type: 'interrupt', resume: false })),
  );
  vi.unstubAllEnvs();
  const { work } = await new LocalEngine(context, NEVER).step(request('a'));
  expect(files.git('show', work.commit)).not.toContain('sk-a1b2');
  expect(project.history.find('run1', 'notice')).toMatchObject([{ text: expect.stringMatching(/not kept.*secret/) }]);
});

test('the winner of a race stops the other lane, which has no outcome and is not followed again', async () => {
  let onWorking = null;
  const working = new Promise((resolve) => (onWorking = resolve));
  const { project, context, request } = await openRun(writesAndHangs('', () => onWorking('won')));
  const slow = vi.fn((engine) => engine.step(request('slow')));
  const race = () => new LocalEngine(context, NEVER).race({ slow, quick: () => working }, (end) => end === 'won');
  expect([await race(), await race(), slow.mock.calls.length]).toEqual([['won'], ['won'], 1]);
  expect(project.history.ofRun('run1').map(({ type }) => type)).toEqual(['step.started', 'race.won', 'step.stopped']);
});
