import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { Database } from '../../../src/base/store/database.ts';
import { History } from '../../../src/base/store/history.ts';
import { MIGRATIONS } from '../../../src/base/store/migrations.ts';
import { Runs } from '../../../src/base/store/runs.ts';

const GAPS = 'The tests do not hold every changed line';

function migrated(message, limits = {}) {
  const file = join(mkdtempSync(join(tmpdir(), 'store-')), 'hive.db');
  const old = new DatabaseSync(file);
  old.exec(`${MIGRATIONS[0]} PRAGMA user_version = 1`);
  const insert = (sql, value) => old.prepare(`INSERT INTO ${sql}`).run(JSON.stringify(value));
  const findings = [{ file: 'a.js', message: 'x' }, { file: 'a.js', message: 'y' }, { message: 'z' }];
  const steps = [{ phase: 'think' }, { phase: 'make' }];
  insert("runs (id, status, result) VALUES ('r', 'failed', ?)", { id: 'r', steps, failure: { message }, findings });
  const phases = [
    { name: 'think', action: 'plan' },
    { name: 'make', action: 'build' },
  ];
  const spec = { workflow: { lanes: [{ phases }] }, config: { limits }, given: { rejections: [{ message }] } };
  insert("specs VALUES ('r', ?)", spec);
  insert("events (run, at, type, data) VALUES ('r', 1, 'step.finished', ?)", { phase: 'make', outcome: { message } });
  old.close();
  const database = new Database(file);
  const history = new History(database);
  const runs = new Runs(database, history);
  const read = { result: runs.find('r'), spec: runs.spec('r'), event: history.ofRun('r')[0] };
  database.close();
  return read;
}

test.each([
  ['Paused by the user.', { code: 'paused' }, {}],
  [`${GAPS}.`, { code: 'gaps' }, {}],
  [`${GAPS}, and nobody approved that.`, { code: 'gaps' }, { needsApproval: ['a.js'] }],
  ['Tests were changed without approval.', {}, { needsApproval: ['a.js'] }],
  ['Which database?', {}, {}],
])('the stored sentence %j becomes a code', (message, code, approval) => {
  const { result, spec, event } = migrated(message);
  expect(result.failure).toEqual({ message, ...code, ...approval });
  expect([event.outcome, ...spec.given.rejections]).toEqual(Array(2).fill({ message, ...code }));
});

test('steps get their actions, and a run keeps the limits that it has', () => {
  const { result, spec, event } = migrated('x', { mutants: 0 });
  expect([...result.steps, event].map(({ action }) => action)).toEqual(['plan', 'build', 'build']);
  expect(spec.config.limits).toMatchObject({ mutants: 0, mutationTime: '60s' });
});
