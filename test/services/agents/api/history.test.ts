import { expect, test } from 'vitest';
import { say, useTool } from '../../../real/support/model.ts';
import { openScene } from './scene.ts';

const contextWindow = 12_000;
const bytesOf = ({ messages, tools }) => Buffer.byteLength(JSON.stringify([messages, tools]));

test.for([
  ['code', 'const a = 1;\n', 3.5],
  ['Chinese', '完成了这项工作\n', 3],
  ['text that takes many tokens', '9f86d081884c7d65\n', 1.5],
])('long work on %s stays within the window, with the task and the last result', async ([, line, bytesPerToken]) => {
  const names = Array.from({ length: 10 }, (_, index) => `file-${index}`);
  const files = Object.fromEntries(names.map((name) => [name, `Start of ${name}\n${line.repeat(3000)}`]));
  const { model, call } = await openScene(files, { contextWindow });
  const tokensOf = (request) => Math.ceil(bytesOf(request) / bytesPerToken);
  model.script(
    ...names.map((path) => (request) => ({
      ...useTool('read_file', { path }),
      usage: { prompt_tokens: tokensOf(request) },
    })),
    say('Done.'),
  );
  expect((await call()).outcome).toBe('passed');

  for (const [turn, request] of model.requests.slice(1).entries()) {
    const [, task, ...rest] = request.messages;
    expect(tokensOf(request)).toBeLessThan(contextWindow);
    expect(task.content).toMatch(/^Do the task\./);
    expect(rest.at(-1).content).toContain(`Start of file-${turn}`);
    expect(rest.flatMap((one) => one.tool_call_id ?? [])).toEqual(rest.flatMap((one) => one.tool_calls?.[0].id ?? []));
  }
  expect(model.requests.at(-1).messages[1].content).toContain('- Read file-0\n');
});

test('a turn that is longer than the window leaves only its note', async () => {
  const { model, use, read } = await openScene({}, { contextWindow });
  await use([['write_file', { path: 'big', content: 'x'.repeat(40_000) }]]);
  expect(read('big')).toHaveLength(40_000);
  expect(model.requests[1].messages.slice(1)).toEqual([
    { role: 'user', content: expect.stringContaining('- Write big\n') },
  ]);
});

test('a prompt that cannot fit is refused, not cut', async () => {
  const { model, call } = await openScene({}, { contextWindow });
  const result = await call({ prompt: 'word '.repeat(contextWindow) });
  expect(result).toMatchObject({ kind: 'provider', message: expect.stringContaining('contextWindow') });
  expect(model.requests).toEqual([]);
});
