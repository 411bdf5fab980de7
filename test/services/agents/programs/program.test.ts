// What a healthy program never does, played by a script in its place. The real ones run in test/real/services/agents.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EnvironmentError } from '../../../../src/core/errors.ts';
import { codexAgent } from '../../../../src/services/agents/programs/codex.ts';
import { hermesAgent } from '../../../../src/services/agents/programs/hermes.ts';

const message = (text) => `${JSON.stringify({ type: 'item.completed', item: { type: 'agent_message', text } })}\n`;
const COMPLETED = '{"type":"turn.completed","usage":{"input_tokens":1,"output_tokens":1}}';
const print = (text) => `process.stdout.write(${JSON.stringify(text)});`;

function executable(name, content) {
  const file = join(mkdtempSync(join(tmpdir(), 'bin-')), name);
  writeFileSync(file, content, { mode: 0o755 });
  return file;
}

function call(agent) {
  const [cwd, scratch] = ['cwd-', 'scratch-'].map((name) => mkdtempSync(join(tmpdir(), name)));
  const quiet = { log() {}, activity() {}, usage() {} };
  const { signal } = new AbortController();
  return agent.call({ role: 'executor', prompt: 'Work.', access: 'write', env: {}, cwd, scratch, signal, ...quiet });
}

function codex(script, settings = {}) {
  return call(codexAgent({ type: 'codex', bin: executable('codex', `#!/usr/bin/env node\n${script}`), ...settings }));
}

test('reads past banners, unknown events, CRLF and a missing last newline', async () => {
  const output = `Update available\r\n\n{"type":"new"}\nnull\n${message('Done.').trim()}\r\n${COMPLETED}`;
  expect(await codex(print(output))).toEqual({ outcome: 'passed', value: { text: 'Done.' } });
});

test.for([
  ['exit 0 without a final event', print(message('Done.')), 'crash'],
  ['a final event that is cut short', print(message('Done.') + COMPLETED.slice(0, -5)), 'crash'],
  ['exit 1 after a good final event', `${print(message('Done.') + COMPLETED)} process.exitCode = 1;`, 'crash'],
  ['a reply over the limit', print(message('x'.repeat(2_000_001)) + COMPLETED), 'bad_reply'],
  ['a line without end', '(function more() { process.stdout.write("x".repeat(1e6), more); })();', 'bad_reply'],
])('fails on %s', async ([, script, kind]) => {
  expect(await codex(script)).toMatchObject({ outcome: 'failed', kind });
});

test('passes on the configured model, arguments and variables, and names no model otherwise', async () => {
  const script = `
    const text = [process.env.EXTRA, ...process.argv.slice(2)].join(' ');
    console.log(JSON.stringify({ type: 'item.completed', item: { type: 'agent_message', text } }));
    ${print(COMPLETED)}`;
  const { value } = await codex(script, { model: 'small', args: ['--oss'], env: { EXTRA: 'set' } });
  expect(value.text).toMatch(/^set exec .* --model small --oss -$/);
  expect((await codex(script)).value.text).not.toContain('--model');
});

test.for([codexAgent, hermesAgent])('a missing program is a fault of the environment', async (agent) => {
  await expect(call(agent({ bin: 'not-installed' }))).rejects.toThrow(EnvironmentError);
});

test("finds Hermes's Python behind a shell wrapper", async () => {
  const python = executable('python3', `#!/bin/sh\necho '{"type":"result","completed":true,"final_response":"Hi."}'`);
  const script = executable('hermes', `#!${python}\nfrom hermes_cli.main import main\n`);
  const bin = executable('hermes', `#!/usr/bin/env bash\nunset PYTHONPATH\nexec "${script}" "$@"\n`);
  expect(await call(hermesAgent({ type: 'hermes', bin }))).toEqual({ outcome: 'passed', value: { text: 'Hi.' } });
});

test("runs the driver through the bootstrap of Hermes's own installer", async () => {
  const python = executable(
    'python3',
    `#!/usr/bin/env node
    console.log(JSON.stringify({ type: 'result', completed: true, final_response: process.argv.slice(2, 7).join(' ') }));`,
  );
  const printed = JSON.stringify([python, '-I', '-c', 'import hermes_bootstrap; run(MODULE)']);
  const bin = executable('hermes', `#!/bin/sh\necho '${printed.replace('MODULE', `'"$3"'`)}'\n`);
  const { value } = await call(hermesAgent({ type: 'hermes', bin }));
  expect(value.text).toMatch(/^-B -I -c import sys; .*injected"\); import hermes_bootstrap; run\(hive_hermes\) chat$/);
});

test("Codex's spend cap is a limit with no end, which keeps the conversation", async () => {
  const error = { message: 'You hit your spend cap set in your workspace. Increase your spend cap to continue.' };
  const events = [
    { type: 'thread.started', thread_id: 't' },
    { type: 'turn.failed', error },
  ];
  const result = await codex(print(events.map((event) => JSON.stringify(event)).join('\n')));
  expect(result).toEqual({
    outcome: 'failed',
    kind: 'rate_limit',
    ...error,
    conversation: expect.stringContaining('"t"'),
  });
});
