import { expect, test, vi } from 'vitest';
import { openScene } from '../../../../services/agents/api/scene.ts';
import { events, finish, refusal, serve } from '../../../../services/agents/api/wire.ts';
import { Project } from '../../../../support/project.ts';
import { cutOff, refuse, say, useTool } from '../../../support/model.ts';

const patient = { patienceMs: undefined };

test.for(['openai', 'anthropic', 'deepseek'])(
  '%s: a bad turn is asked again, and earlier ones are not',
  async (provider) => {
    const { model, call, read } = await openScene({}, { provider });
    model.script(
      useTool('run_command', { command: 'echo once >> a' }),
      refuse(503, 'api_error', 'Overloaded'),
      cutOff('So far so good. '.repeat(20)),
      refuse(429, 'rate_limit_error', 'Slow down', 3),
      say('Done.'),
    );
    const notices = [];
    const result = await call({ ...patient, notice: (text) => notices.push(text) });
    expect(result.value.text).toBe('Done.');
    expect(read('a')).toBe('once\n');
    expect(model.requests[4].messages).toEqual(model.requests[1].messages);
    expect(result.activities).toContain('Trying again in 3.0s: 429 Slow down');
    expect(notices).toEqual([expect.stringContaining('gets errors'), expect.stringContaining('is rate-limited')]);
  },
);

test.for([
  ['a bad key', refusal(401, 'Bad key'), { kind: 'auth' }],
  ['a bad request', refusal(400, 'No such input'), { kind: 'provider' }],
  ['an empty account', refusal(429, 'You exceeded your quota', { code: 'insufficient_quota' }), { kind: 'rate_limit' }],
  ['a long wait', refusal(429, 'Limit', { headers: { 'retry-after': '3600' } }), { retryAfterMs: 3_600_000 }],
])('%s is not asked again', async ([, answer, failure]) => {
  const server = vi.fn(answer);
  const { call } = await openScene({}, { baseUrl: await serve(server) });
  expect(await call(patient)).toMatchObject(failure);
  expect(server).toHaveBeenCalledOnce();
});

test('a server that asks for no wait is still not flooded, and patience ends', async () => {
  const server = vi.fn(refusal(503, 'Down', { headers: { 'retry-after': '0' } }));
  const { call } = await openScene({}, { baseUrl: await serve(server) });
  expect(await call({ patienceMs: 2000 })).toMatchObject({ kind: 'provider', message: '503 Down' });
  expect(server.mock.calls.length).toBeGreaterThan(1);
  expect(server.mock.calls.length).toBeLessThan(4);
});

test('an address that never answers is given up early', async () => {
  const server = vi.fn((request) => request.socket.destroy());
  const { call } = await openScene({}, { baseUrl: await serve(server) });
  expect(await call(patient)).toMatchObject({ kind: 'provider' });
  expect(server.mock.calls.length).toBeLessThan(7);
});

test('cancelling ends a wait', async () => {
  const server = vi.fn(refusal(429, 'Limit', { headers: { 'retry-after': '3000' } }));
  const { call } = await openScene({}, { baseUrl: await serve(server) });
  const stop = new AbortController();
  await call({
    patienceMs: 3_600_000,
    signal: stop.signal,
    activity: (text) => text.startsWith('Trying again') && stop.abort(),
  });
  expect(server).toHaveBeenCalledOnce();
});

test('a run waits through its proxy for longer than idleTimeout, and shows the wait', async () => {
  const proxy = vi
    .fn(events(finish('{"verdict": "pass", "score": 90}')))
    .mockImplementationOnce(refusal(429, 'Slow down', { headers: { 'retry-after': '6' } }));
  const project = new Project({
    env: { HTTP_PROXY: new URL(await serve(proxy)).origin },
    config: {
      agents: { rex: { type: 'api', baseUrl: 'http://model.invalid/v1', model: 'scripted' } },
      roles: { reviewer: 'rex' },
      limits: { idleTimeout: '5s', retries: 0 },
    },
  });
  const { status, failure, id } = await project.run();
  expect({ status, failure }).toEqual({ status: 'verified', failure: null });
  expect(proxy.mock.calls[1][0].url).toBe('http://model.invalid/v1/chat/completions');
  expect((await project.hive('logs', id)).stdout).toContain('Trying again in 6.0s: 429 Slow down');
});
