import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { DEFAULTS } from '../../../src/services/config/schema.ts';
import { Secrets } from '../../../src/services/config/secrets.ts';

const env = { DB_PASSWORD: 'postgres', MY_TOKEN: 'tok_9f86d081884c' };
const secrets = new Secrets(tmpdir(), { ...DEFAULTS, agents: { one: { type: 'command', command: ['one'], env } } });

test('a password that is a word is hidden in prose, and not in a path or a longer name', () => {
  expect(secrets.hide('Log in with postgres. See docs/postgres.md, postgres.js and postgresql.')).toBe(
    'Log in with [secret]. See docs/postgres.md, postgres.js and postgresql.',
  );
});

test('what a later step reads stays exact, but for unmistakable secrets in prose', () => {
  const work = { conflicts: ['postgres'], reply: 'Moved to postgres with tok_9f86d081884c' };
  const outcome = {
    outcome: 'rejected',
    message: 'No: postgres',
    findings: [{ file: 'postgres', message: 'Use postgres' }],
    work,
  };
  expect(secrets.hideIn(outcome)).toEqual({
    ...outcome,
    message: 'No: [secret]',
    work: { conflicts: ['postgres'], reply: 'Moved to postgres with [secret]' },
  });
  const receipt = { task: 'Use postgres', settings: { checks: { test: 'make postgres' } } };
  expect(secrets.hideInOutput(receipt)).toEqual({ ...receipt, task: 'Use [secret]' });
});
