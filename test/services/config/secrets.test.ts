import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULTS } from '../../../src/services/config/schema.ts';
import { Secrets } from '../../../src/services/config/secrets.ts';

test.each([
  ['MODE=development', false, false],
  ['API=https://api.example.com/v1', false, false],
  ['DB_PASSWORD=postgres', true, false],
  ['AWS_REGION=eu-west-1', false, false],
  ['LOG_LEVEL=WARNING', false, false],
  ['BUCKET=my-company-production-assets', false, false],
  ['ADMIN_PASS=correct-horse-battery', true, true],
  ['STRIPE=sk_test_madeUp1aaaaBBBB2222', true, true],
  ['OPENAI_KEY=madeUp1a', true, true],
  ['GITHUB_PAT=madeUp1a', true, true],
  ['PGPASSWORD=made!up', true, true],
  ['AWS_SECRET_ACCESS_KEY=/madeUp1aaaaBBBB2222/madeUp1aaaaBBBB2222', true, true],
  ['API_TOKEN=test-token', true, false],
  ['API_TOKEN=my-api-key', true, false],
  ['DB_PASS=correct-horse', true, true],
  ['DB=postgres://me:hunter2@localhost/app', true, true],
  ['SECRET_KEY=not-a-real-key-123', true, false],
  ['GIT_CONFIG_KEY_0=core.hooksPath', true, false],
  ['KEY_FILE=/etc/app/server1.key', false, false],
  ['TOKEN_URL=https://example.com/oauth2/token', false, false],
  ['GITHUB_SHA=9f86d081884c7d659a2f9f86d081884c7d659a2f', false, false],
  ['DB=postgres://me:postgres@localhost/app', true, false],
  ['DB=postgres://me:made-Up9x@localhost/app', true, true],
  ['SALT=9f86d081884c7d659a2f', true, true],
  ['HOOK=https://hooks.example.com/T0A1/x9Kq2', true, true],
])('of %s: hidden %s, refused in a commit %s', (line, isHidden, isRefused) => {
  const root = mkdtempSync(join(tmpdir(), 'secrets-'));
  writeFileSync(join(root, '.env'), line);
  const [name, value] = line.split('=');
  const inEnvironment = { agents: { one: { type: 'command', command: ['one'], env: { [name]: value } } } };
  for (const config of [{ copy: ['.env'] }, inEnvironment]) {
    const secrets = new Secrets(root, { ...DEFAULTS, ...config });
    expect([secrets.hide(line) !== line, secrets.unmistakable.length > 0]).toEqual([isHidden, isRefused]);
  }
});

test('a secret is hidden in an address, in JSON and anywhere in Base64', () => {
  const value = 'made"Up/1 a+b';
  const agents = { one: { type: 'command', command: ['one'], env: { DB_PASS: value } } };
  const secrets = new Secrets(tmpdir(), { ...DEFAULTS, agents });
  expect(secrets.hide(`?p=${encodeURIComponent(value)} ${JSON.stringify(value)}`)).toBe('?p=[secret] "[secret]"');
  for (const user of ['a:', 'an:', 'ann:'])
    expect(secrets.hide(btoa(`${user}${value}!`))).toMatch(/^\w{3,6}\[secret\][\w=]{1,5}$/);
});
