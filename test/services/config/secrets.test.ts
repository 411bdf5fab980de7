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
  ['STRIPE=sk_test_abc', true, true],
  ['SALT=9f86d081884c7d659a2f', true, true],
  ['HOOK=https://hooks.example.com/T0A1/x9Kq2', true, true],
  ['DB=postgres://me:hunter2@localhost/app', true, true],
])('of %s: hidden %s, refused in a commit %s', (line, isHidden, isRefused) => {
  const root = mkdtempSync(join(tmpdir(), 'secrets-'));
  writeFileSync(join(root, '.env'), line);
  const secrets = new Secrets(root, { ...DEFAULTS, copy: ['.env'] });
  expect([secrets.hide(line).endsWith('=[secret]'), secrets.unmistakable.length > 0]).toEqual([isHidden, isRefused]);
});
