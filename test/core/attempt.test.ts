import { expect, test } from 'vitest';
import { attempt } from '../../src/core/attempt.ts';
import { failed, passed } from '../../src/core/outcome.ts';

const START = { tree: 'start' };
const DRAFT = { tree: 'draft' };
const limited = (ms) => ({ ...failed('rate_limit', 'Limit', ms), resumable: true, work: DRAFT });
const SIGNED_OUT = { ...failed('auth', 'No login'), signedOut: true };

/** Each agent gives its outcomes in turn, and repeats the last. */
async function play(script, retries = 0) {
  const [requests, sleeps] = [[], []];
  const engine = {
    async step(request) {
      requests.push(request);
      const outcomes = script[request.agent];
      return outcomes.length > 1 ? outcomes.shift() : outcomes[0];
    },
    sleep: async (_, ms) => void sleeps.push(ms),
    answer: async () => null,
  };
  const assignment = { key: 'k', phase: { agents: Object.keys(script) }, facts: { work: START } };
  return { result: await attempt(engine, assignment, retries), requests, sleeps };
}

test('after a wait only the agent that was limited gets its draft', async () => {
  const { requests } = await play({ ann: [limited(1000), failed('crash', 'x')], bob: [SIGNED_OUT, passed({})] });
  expect(requests.map(({ agent, facts }) => `${agent} ${facts.work.tree}`)).toEqual([
    'ann start',
    'bob start',
    'ann draft',
    'bob start',
  ]);
});

test('a stand-in that cannot sign in hides neither a long wait nor a failure', async () => {
  const waiting = await play({ ann: [limited(7_200_000)], bob: [SIGNED_OUT] });
  expect(waiting.result).toMatchObject({ outcome: 'waiting', work: DRAFT, gates: [{ retryAfterMs: 7_200_000 }] });
  expect((await play({ ann: [failed('crash', 'x')], bob: [SIGNED_OUT] })).result.kind).toBe('crash');
});

test("pauses for longer before each retry of a provider's trouble, and before no other", async () => {
  expect((await play({ ann: [{ ...failed('provider', 'x'), transient: true }] }, 4)).sleeps).toEqual([
    5000, 15_000, 45_000, 60_000,
  ]);
  expect((await play({ ann: [failed('provider', 'x')] }, 4)).sleeps).toEqual([]);
});

test('a retry is told the feedback in place of the message', async () => {
  const { requests } = await play({ ann: [{ ...failed('bad_reply', 'x'), feedback: 'Restate it.' }] }, 1);
  expect(requests.map(({ previousFault }) => previousFault)).toEqual([undefined, 'Restate it.']);
});

test('a draft outlives a try that breaks before it changes anything', async () => {
  const { result } = await play({ ann: [limited(1000), failed('crash', 'x')] });
  expect(result).toMatchObject({ kind: 'crash', work: DRAFT });
});
