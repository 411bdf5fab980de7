// Each server here enforces a rule that its provider documents.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { digest } from '../../../../../src/base/text/digest.ts';
import { providerOf } from '../../../../../src/services/agents/api/presets.ts';
import { openScene } from '../../../../services/agents/api/scene.ts';
import { events, finish, refusal, serve } from '../../../../services/agents/api/wire.ts';

/** Answers with one reasoning item, and then a call of read_file or a text. */
function openaiAnswer(isLast) {
  const reasoning = { type: 'reasoning', id: 'rs_1', encrypted_content: 'sealed', summary: [] };
  const item = isLast
    ? { type: 'message', id: 'msg_1' }
    : {
        type: 'function_call',
        id: 'fc_1',
        call_id: 'c1',
        name: 'read_file',
        arguments: '{"path":"a"}',
        status: 'completed',
      };
  return events(
    { type: 'response.output_item.added', output_index: 0, item: reasoning },
    { type: 'response.output_item.done', output_index: 0, item: reasoning },
    { type: 'response.output_item.added', output_index: 1, item },
    ...(isLast ? [{ type: 'response.output_text.delta', item_id: 'msg_1', delta: 'Done.' }] : []),
    { type: 'response.output_item.done', output_index: 1, item },
    { type: 'response.completed', response: { usage: { input_tokens: 9, output_tokens: 1 } } },
  );
}

test('OpenAI gets tools on the Responses API, and its reasoning back without storing it', async () => {
  const bodies = [];
  const baseUrl = await serve((request, response, body) => {
    if (request.url !== '/v1/responses') return refusal(400, 'Use /v1/responses for tools')(request, response);
    if (body.input.some(({ type }) => type === 'item_reference')) return refusal(400, 'Not stored')(request, response);
    openaiAnswer(bodies.push(body) > 1)(request, response);
  });
  const { call } = await openScene({ a: 'apple' }, { provider: 'openai', baseUrl, model: 'gpt-5.6' });
  const { value } = await call();
  expect((await call({ conversation: value.conversation, prompt: 'Revise it.' })).value.text).toBe('Done.');
  expect(bodies[0]).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] });
  expect(bodies[0].tools.map(({ strict }) => strict)).toEqual(Array(6).fill(false));
  expect(bodies[2].input.slice(2)).toMatchObject([
    { type: 'reasoning', encrypted_content: 'sealed' },
    { type: 'function_call', call_id: 'c1' },
    { type: 'function_call_output', output: expect.stringContaining('apple') },
    { type: 'reasoning' },
    { role: 'assistant' },
    { role: 'user' },
  ]);
});

test('provider openai still works with a gateway that has only chat completions', async () => {
  const baseUrl = await serve((request, response) =>
    (request.url === '/v1/chat/completions'
      ? events({ choices: [{ index: 0, ...finish('Hi').choices[0] }] })
      : refusal(404, 'No route'))(request, response),
  );
  const { call } = await openScene({}, { provider: 'openai', baseUrl });
  expect(await call()).toMatchObject({ value: { text: 'Hi' } });
});

/** Signs each thinking block with all that came before it, and refuses one whose signature no longer fits. */
function bindingAnthropic(answers, accepted) {
  const sign = ({ system, tools }, messages) =>
    digest(JSON.stringify([system, tools, messages], (key, value) => (key === 'cache_control' ? undefined : value)));
  return (request, response, body) => {
    const thoughts = body.messages.flatMap(({ content }, index) =>
      content.flatMap(({ type, signature }) =>
        type === 'thinking' ? signature === sign(body, body.messages.slice(0, index)) : [],
      ),
    );
    if (thoughts.includes(false))
      return refusal(400, 'The block is bound to a different conversation')(request, response);
    accepted.push({ thoughts: thoughts.length, shrunk: JSON.stringify(body).includes('turns were removed') });
    const { path, text } = answers.shift();
    const block = (index, content_block, ...deltas) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
    events(
      { type: 'message_start', message: { usage: { input_tokens: 9 } } },
      ...block(
        0,
        { type: 'thinking', thinking: '' },
        { type: 'thinking_delta', thinking: 'Hm.' },
        { type: 'signature_delta', signature: sign(body, body.messages) },
      ),
      ...(path
        ? block(
            1,
            { type: 'tool_use', id: `t${answers.length}`, name: 'read_file' },
            { type: 'input_json_delta', partial_json: JSON.stringify({ path }) },
          )
        : block(1, { type: 'text', text: '' }, { type: 'text_delta', text })),
      { type: 'message_delta', delta: { stop_reason: path ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    )(request, response);
  };
}

test('Anthropic gets no thinking block whose past has changed, by shrinking or in a revision', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `file-${index}`);
  const reads = names.map((path) => ({ path }));
  const accepted = [];
  const baseUrl = await serve(
    bindingAnthropic([reads[0], { text: 'First.' }, ...reads, { text: 'Second.' }], accepted),
  );
  const files = Object.fromEntries(names.map((name) => [name, 'const a = 1;\n'.repeat(300)]));
  const { cwd, call } = await openScene(files, { provider: 'anthropic', baseUrl, contextWindow: 12_000 });
  const { conversation } = (await call()).value;
  writeFileSync(join(cwd, 'AGENTS.md'), 'A new rule.');
  expect(await call({ conversation, prompt: 'Revise it.' })).toMatchObject({ value: { text: 'Second.' } });
  expect(accepted[2]).toEqual({ thoughts: 2, shrunk: false });
  expect(accepted).toContainEqual({ thoughts: 0, shrunk: true });
  expect(accepted).toContainEqual({ thoughts: 1, shrunk: true });
});

test.for([
  ['openrouter', 'anthropic/claude-sonnet-5.5', { type: 'ephemeral' }],
  ['openrouter', 'qwen/qwen3-coder', undefined],
  [undefined, 'claude', undefined],
])('%s is asked to cache %s: %j', async ([provider, model, caching]) => {
  const server = vi.fn(events(finish('Hi')));
  await (await openScene({}, { provider, model, baseUrl: await serve(server) })).call();
  expect(server.mock.calls[0][2].cache_control).toEqual(caching);
});

/** Lists the model only once it is loaded. */
function ollama(listed) {
  let models = [];
  return serve((request, response) => {
    if (request.url === '/api/generate') models = [{ name: 'other:latest', context_length: 99 }, ...listed];
    if (request.url.startsWith('/api/')) return response.end(JSON.stringify({ models }));
    events(finish('Hi'))(request, response);
  });
}

test.for([
  ['its own', [{ name: 'scripted:latest', context_length: 8192 }], undefined, /8192 tokens.*OLLAMA_CONTEXT_LENGTH/],
  ['its own, under a larger setting', [{ name: 'scripted:latest', context_length: 8192 }], 64_000, /8192 tokens/],
  ['a smaller setting', [{ name: 'scripted:latest', context_length: 8192 }], 5000, /5000 tokens.*contextWindow/],
  ['4k if it is too old to say', [{ name: 'scripted:latest' }], undefined, /4096 tokens/],
  ['the default for a cloud model', [], undefined, /128000 tokens/],
])("Ollama's window is %s", async ([, listed, contextWindow, message]) => {
  const { call } = await openScene({}, { provider: 'ollama', baseUrl: await ollama(listed), contextWindow });
  expect((await call({ prompt: 'word '.repeat(200_000) })).message).toMatch(message);
  expect((await call()).outcome).toBe('passed');
});

test("a preset's address alone brings its rules", () => {
  const urls = ['https://api.openai.com/v1/', 'http://localhost:11434/v1', 'https://api.anthropic.com/v1'];
  expect(urls.map((baseUrl) => providerOf({ baseUrl }))).toEqual(['openai', 'ollama', undefined]);
});
