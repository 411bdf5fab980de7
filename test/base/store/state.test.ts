import { mkdtempSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../../src/base/store/database.ts';
import { State } from '../../../src/base/store/state.ts';

function open() {
  const file = join(mkdtempSync(join(tmpdir(), 'state-')), 'hive.db');
  const database = new Database(file);
  onTestFinished(() => database.close());
  const keys = () => database.all('SELECT key FROM state ORDER BY key').map(({ key }) => key);
  return { file, database, keys, state: new State(database) };
}

test('values past a limit go, the oldest first, and those of other prefixes stay', () => {
  const { state, keys } = open();
  const set = (key, size) => state.setWithin('c/', key, 'x'.repeat(size), { entries: 3, bytes: 100 });
  state.set('other', 'x'.repeat(500));
  for (const key of ['a', 'b', 'c', 'a', 'd']) set(key, 10);
  expect(keys()).toEqual(['c/a', 'c/c', 'c/d', 'other']);
  expect(state.getAndKeep('c/c')).toBe('x'.repeat(10));
  set('e', 80);
  expect(keys()).toEqual(['c/c', 'c/e', 'other']);
  set('f', 200);
  expect(keys()).toEqual(['c/f', 'other']);
});

test('the files shrink once large values are gone', () => {
  const { state, database, file } = open();
  const size = () => statSync(file).size + statSync(`${file}-wal`).size;
  state.set('c/large', 'x'.repeat(2_000_000));
  state.deleteAll('c/');
  expect(size()).toBeGreaterThan(2_000_000);
  database.shrink();
  expect(size()).toBeLessThan(200_000);
});
