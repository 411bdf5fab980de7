import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { extendLog, logSender } from '../../../../src/orchestration/engines/temporal/log-stream.ts';

test('a log arrives whole although every other heartbeat is missed, and never with a gap', () => {
  const folder = mkdtempSync(join(tmpdir(), 'log-'));
  const [source, copy, late] = ['source', 'copy', 'late'].map((name) => join(folder, name));
  const text = '€'.repeat(20_000);
  writeFileSync(source, text);
  writeFileSync(copy, 'old');
  const beats = Array.from({ length: 8 }, logSender(source, 3));
  for (const beat of beats.filter((_, n) => n % 2 === 1)) extendLog(copy, beat);
  expect(readFileSync(copy, 'utf8')).toBe(`old${text}`);
  writeFileSync(late, 'old');
  extendLog(late, beats[4]);
  expect(readFileSync(late, 'utf8')).toBe('old');
});
