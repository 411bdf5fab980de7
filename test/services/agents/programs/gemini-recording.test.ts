import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mayRecord } from '../../../../src/services/agents/programs/gemini-recording.ts';

test.for([
  ['{"security":{"auth":{"selectedType":"oauth-personal"}}}', { GEMINI_API_KEY: 'dummy' }, false],
  ['{\r\n// "selectedType": "gemini-api-key"\r\n"selectedType": "oauth-personal"}', {}, false],
  ['{"security":{"auth":{"selectedType":"gemini-api-key"}}}', {}, true],
  ['{}', { GEMINI_API_KEY: 'dummy' }, true],
  ['{}', {}, false],
])('records only where no Google login is used: %j with %j', ([settings, env, expected]) => {
  const HOME = mkdtempSync(join(tmpdir(), 'home-'));
  mkdirSync(join(HOME, '.gemini'));
  writeFileSync(join(HOME, '.gemini/settings.json'), settings);
  expect(mayRecord({ HOME, ...env })).toBe(expected);
});
