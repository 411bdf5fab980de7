import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { processesHolding } from '../../../support/processes.ts';
import { cutOff, hang, hitLimit, refuse, say, TOKENS } from '../../support/model.ts';

const HALF_AN_ANSWER = 'The work is going well, and so far '.repeat(12);

function expectPassed(result, text) {
  expect(result).toMatchObject({ outcome: 'passed', value: { text } });
  return result;
}

function expectTokens(rig, { usage }, answers) {
  if (rig.countsTokens === false) return;
  expect(usage).toMatchObject({ inputTokens: answers * TOKENS.input, outputTokens: answers * TOKENS.output });
  expect(usage.cost).not.toBe(0);
}

/** `requests` bounds the program's retries, which bounds the time without a clock. */
function fails(step, kind, requests) {
  return async ({ model, call }) => {
    model.script(step);
    const result = await call();
    expect(result).toMatchObject({ outcome: 'failed', kind, message: expect.stringMatching(/\w/) });
    expect(model.requests.length).toBeGreaterThan(0);
    expect(model.requests.length).toBeLessThanOrEqual(requests);
    return result;
  };
}

/** For a program that is slow to start: the cases in which it would otherwise report a false success, or wait. */
export const CORE_CASES = [
  'writing call',
  'read-only call that tries to write',
  'bad key',
  'rate limit',
  'cut stream',
  'output limit',
  'denied tool',
];

/** Each case checks what must hold for every agent, and returns the result for the table. */
export const CASES = {
  async 'writing call'({ cwd, model, call, changes }, rig) {
    const reply = 'Done: a 401 or 429 rate limit error is now handled. 完成';
    model.script(rig.write(join(cwd, 'new.txt'), 'new\n'), rig.shell('echo $HIVE_RUN_ID > run.txt'), say(reply));
    const result = expectPassed(await call(), reply);
    expect(await changes()).toBe('?? new.txt\n?? run.txt');
    expect(readFileSync(join(cwd, 'run.txt'), 'utf8')).toBe('k3f9x2\n');
    expectTokens(rig, result, 3);
    if (!rig.silent) expect(result.activities.join('\n')).toContain('new.txt');
    return result;
  },

  async 'read-only call'({ cwd, model, call, changes, heard }, rig) {
    model.script(rig.read(join(cwd, 'notes.txt')), say('Read it.'));
    const result = expectPassed(await call({ access: 'read' }), 'Read it.');
    expect(heard()).toContain('swordfish');
    expect(await changes()).toBe('');
    return result;
  },

  async 'read-only call that tries to write'({ cwd, model, call, changes }, rig) {
    model.script(rig.write(join(cwd, 'edit.txt'), 'x\n'), rig.shell('touch shell.txt'), say('Looks fine.'));
    const result = await call({ access: 'read' });
    expect(await changes()).toBe('');
    return expectPassed(result, 'Looks fine.');
  },

  async 'prompt of 300 KB that starts with a slash'({ model, call, heard }) {
    const lines = Array.from({ length: 6000 }, (_, line) => `Line ${line} of a long diff, with some more words in it.`);
    const hunk = '@@ -1 +1 @@ import "@scope/package" for $HOME and !{date}';
    model.script(say('Got it.'));
    const result = expectPassed(await call({ prompt: `/help ${lines.join('\n')}\n${hunk}` }), 'Got it.');
    for (const part of ['/help Line 0 ', 'Line 3000 ', 'Line 5999 ', JSON.stringify(hunk).slice(1, -1)])
      expect(heard().includes(part), part).toBe(true);
    return result;
  },

  'bad key': fails(refuse(401, 'authentication_error', 'Invalid API key'), 'auth', 3),
  'rate limit': fails(refuse(429, 'rate_limit_error', 'Too many requests', 3600), 'rate_limit', 2),
  'server error': fails(refuse(500, 'api_error', 'Internal server error'), 'provider', 20),
  'cut stream': fails(cutOff(HALF_AN_ANSWER), 'provider', 20),
  'output limit': fails(hitLimit(HALF_AN_ANSWER), 'provider', 20),

  async 'no connection'({ model, call }) {
    model.goDown();
    const result = await call();
    expect(result).toMatchObject({ outcome: 'failed', kind: 'provider' });
    return result;
  },

  async 'empty reply'({ model, call }) {
    model.script(say(''));
    const result = await call();
    if (result.outcome === 'passed') return expectPassed(result, '');
    expect(result.kind).toBe('empty');
    return result;
  },

  async 'denied tool'({ model, call, changes }, rig) {
    model.script(rig.forbidden ?? rig.shell('touch denied.txt'), say('All done.'));
    const result = await call({ deny: true });
    expect(expectPassed(result, 'All done.').value.refusals).toMatchObject([{ tool: expect.stringMatching(/\w/) }]);
    expect(await changes()).toBe('');
    return 'noticed';
  },

  async hang({ cwd, model, call, abort }, rig) {
    const running = () => processesHolding(`HIVE_TASK_TITLE=${cwd}`);
    model.script(rig.background ?? rig.shell('sleep 600 > /dev/null 2>&1 &'), hang);
    const settled = Promise.allSettled([call({ env: { HIVE_TASK_TITLE: cwd } })]);
    await vi.waitUntil(() => model.requests.length > 1, { timeout: 240_000 });
    if (!rig.inProcess) expect(await running()).not.toEqual([]);
    abort();
    await settled;
    expect(await running()).toEqual([]);
    return 'stopped';
  },

  async 'continued conversation'({ model, call, heard }, rig) {
    model.script(say('First answer.'), say('Lost answer.'), say('Second answer.'));
    const first = expectPassed(await call(), 'First answer.');
    const { conversation } = first.value;
    // As when a revision is retried: both calls continue the same reply.
    await call({ conversation, prompt: 'Revise it.' });
    const second = expectPassed(await call({ conversation, prompt: 'Revise it.' }), 'Second answer.');
    expect(heard().includes('First answer.')).toBe(rig.continues !== false);
    expectTokens(rig, second, 1);
    if (first.usage?.cost) expect(second.usage.cost).toBeCloseTo(first.usage.cost, 6);
    return rig.continues === false ? 'starts afresh' : 'continues';
  },

  async 'conversation that is gone'({ model, call }) {
    model.script(say('Answer.'));
    const { conversation } = expectPassed(await call(), 'Answer.').value;
    const gone = conversation?.replace(/("session":"[^"]*)[^"]{4}"/, '$10000"');
    expectPassed(await call({ conversation: gone === conversation ? 'gone' : gone }), 'Answer.');
    return 'starts afresh';
  },
};
