import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { EnvironmentError } from '../../../../src/core/errors.ts';
import { acpAgent } from '../../../../src/services/agents/acp/agent.ts';

const SCRIPTED = fileURLToPath(new URL('scripted-agent.mjs', import.meta.url));

async function call(script, { command = ['node', SCRIPTED, JSON.stringify(script)], authMethod, ...overrides } = {}) {
  const diary = join(mkdtempSync(join(tmpdir(), 'acp-')), 'heard.jsonl');
  const seen = { activities: [], usage: undefined };
  const result = await acpAgent({ type: 'acp', command, authMethod, env: { DIARY: diary } }).call({
    role: 'executor',
    prompt: 'Do the task.',
    cwd: tmpdir(),
    access: 'write',
    env: {},
    scratch: tmpdir(),
    signal: new AbortController().signal,
    log() {},
    activity: (text) => seen.activities.push(text),
    usage(usage) {
      seen.usage = usage;
    },
    ...overrides,
  });
  const notes = () => readFileSync(diary, 'utf8').trim().split('\n');
  return { ...result, ...seen, heard: (key) => notes().flatMap((line) => JSON.parse(line)[key] ?? []) };
}

const tool = (toolCallId, kind?) => ({ toolCallId, kind, title: `Tool ${toolCallId}` });
const started = (...args) => ['update', { sessionUpdate: 'tool_call', ...tool(...args) }];
const spent = (amount, currency = 'USD') => [
  'update',
  { sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount, currency } },
];
const text = (sessionUpdate) => ({ sessionUpdate, content: { type: 'text', text: 'Aside.' } });
const modes = { currentModeId: 'yolo', availableModes: ['yolo', 'plan', 'default'].map((id) => ({ id, name: id })) };

test('a writing call is allowed everything, and replies with what follows its last tool call', async () => {
  const result = await call({
    session: { modes },
    steps: [
      ['say', 'First I will edit.'],
      ['ask', tool('a', 'execute')],
      ['say', 'Now I will read.'],
      started('b', 'read'),
      ['say', 'All '],
      ['update', { sessionUpdate: 'tool_call_update', toolCallId: 'b', status: 'completed' }],
      ['update', text('agent_thought_chunk')],
      ['update', text('agent_message_chunk'), 'another session'],
      spent(3, 'EUR'),
      spent(0),
      ['linger'],
      ['say', 'done.'],
    ],
    response: { usage: { inputTokens: 10, cachedReadTokens: 90, outputTokens: 5, thoughtTokens: 2, totalTokens: 105 } },
  });
  expect(result.value).toEqual({ text: 'All done.' });
  expect(result.usage).toEqual({ inputTokens: 100, outputTokens: 5 });
  expect(result.activities).toContain('Tool b');
  expect(result.heard('answer')).toEqual(['allow_once']);
  expect(result.heard('modeId')).toEqual([]);
  expect(result.heard('pids').map(findProcess)).toEqual([undefined, undefined]);
});

test('a read-only call is put in a mode that asks, and is allowed only to read', async () => {
  const refused = ['edit', 'delete', 'move', 'execute', 'fetch', 'switch_mode', 'other', undefined];
  const steps = [
    started('known', 'read'),
    ['ask', { toolCallId: 'known' }],
    ...['search', ...refused].map((kind) => ['ask', tool(`${kind}`, kind)]),
    ['ask', tool('no way to refuse', 'edit'), ['allow_once']],
    ['say', 'Reviewed.'],
  ];
  const result = await call({ session: { modes }, steps }, { access: 'read' });
  expect(result.value.text).toBe('Reviewed.');
  expect(result.heard('answer')).toEqual([
    'allow_once',
    'allow_once',
    ...refused.map(() => 'reject_once'),
    'cancelled',
  ]);
  expect(result.heard('modeId')).toEqual(['default']);
  expect(result.heard('clientCapabilities')).toMatchObject([{ fs: { writeTextFile: false }, terminal: false }]);
});

test('an agent that gives up at every refusal is nudged, and the refusal reported; modes may be configuration options', async () => {
  const options = ['auto', 'read-only'].map((value) => ({ value, name: value }));
  const configOptions = [{ id: 'm', name: 'Mode', category: 'mode', type: 'select', currentValue: 'auto', options }];
  const result = await call({ session: { configOptions }, steps: [['ask', tool('a', 'edit')]] }, { access: 'read' });
  expect(result.value).toMatchObject({ text: '', refusals: [{ tool: 'Tool a' }] });
  expect(result.heard('prompt')).toHaveLength(4);
  expect(result.heard('value')).toEqual(['read-only']);
});

test.for([
  [
    'the output limit',
    { steps: [['say', 'Half']], response: { stopReason: 'max_tokens' } },
    'provider',
    'output limit',
  ],
  ['a refusal', { steps: [['say', 'No']], response: { stopReason: 'refusal' } }, 'provider', 'refusal'],
  ['no stop reason', { response: { stopReason: null } }, 'bad_reply', 'stopReason'],
  ['a missing login', { sessionError: [-32000, 'Authentication required'] }, 'auth', 'Log in'],
  ['a status as the code', { steps: [['fail', 429, 'Slow down']] }, 'rate_limit', 'Slow down'],
  ['a status in the data', { steps: [['fail', -32603, 'Internal error', { status: 401 }]] }, 'auth', '401'],
  ['an error in words alone', { steps: [['fail', -32603, 'Invalid API key']] }, 'auth', 'Invalid'],
  ['another version', { hello: { protocolVersion: 2 } }, 'crash', 'version 2'],
  [
    'an exit in mid-answer',
    {
      steps: [
        ['say', 'Done.'],
        ['exit', 0],
      ],
    },
    'crash',
    'exited with 0 before it had answered: .*Out of memory',
  ],
  ['an endless reply', { steps: [['say', 'x', 2_000_001], ['hang']] }, 'bad_reply', 'longer than'],
])('fails on %s', async ([, script, kind, message]) => {
  expect(await call(script)).toMatchObject({
    outcome: 'failed',
    kind,
    message: expect.stringMatching(new RegExp(message, 's')),
  });
});

test('a program that is missing, or is no agent, fails', async () => {
  await expect(call({}, { command: ['no-such-agent'] })).rejects.toThrow(EnvironmentError);
  expect(await call({}, { command: ['false'] })).toMatchObject({
    kind: 'crash',
    message: expect.stringContaining('exited with 1'),
  });
});

test('continues a session without its replay or its earlier cost, or else starts afresh', async () => {
  const script = (cost) => ({
    hello: { agentCapabilities: { loadSession: true } },
    steps: [spent(cost), ['say', 'New.']],
  });
  const { conversation } = (await call(script(0.5))).value;
  const [next, gone, reading] = await Promise.all([
    call(script(0.75), { conversation }),
    call(script(0.75), { conversation: conversation.replace('"one"', '"two"') }),
    call(script(0.75), { conversation, access: 'read' }),
  ]);
  expect(next).toMatchObject({ value: { text: 'New.' }, usage: { cost: 0.25 } });
  expect(next.heard('method')).toEqual(['initialize', 'session/load', 'session/prompt']);
  expect(gone).toMatchObject({ value: { text: 'New.' }, usage: { cost: 0.75 } });
  expect(reading.heard('method')).toEqual(['initialize', 'session/new', 'session/prompt']);
});

test('a cancellation leaves nothing running', async () => {
  const stop = new AbortController();
  const log = (said) => said === 'Working' && stop.abort();
  const result = await call({ steps: [['linger'], ['say', 'Working'], ['hang']] }, { signal: stop.signal, log });
  expect(result.heard('pids').map(findProcess)).toEqual([undefined, undefined]);
});

test.for([
  ['the only method that needs no terminal', ['key', 'terminal'], undefined, ['key'], undefined],
  ['the configured method', ['browser', 'key'], 'key', ['key'], undefined],
  ['none of several', ['browser', 'key'], undefined, [], /"authMethod" .* browser, key/],
  ['a method that fails', ['browser'], undefined, ['browser'], /"browser" failed: No such account/],
])('authenticates by %s', async ([, ids, authMethod, tried, problem]) => {
  const authMethods = ids.map((id) => ({ id, name: id, ...(id === 'terminal' && { type: id }) }));
  const result = await call({ hello: { authMethods }, signsInBy: 'key' }, { authMethod });
  expect(result.heard('methodId')).toEqual(tried);
  expect(result).toMatchObject(
    problem ? { kind: 'auth', message: expect.stringMatching(problem) } : { outcome: 'passed' },
  );
});
