import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import which from 'which';
import { runProcess } from '../../../src/base/process/run.ts';
import { findProcess } from '../../../src/base/process/table.ts';
import { hostEnvironment } from '../../support/host.ts';
import { processesHolding } from '../../support/processes.ts';

const setsid = which.sync('setsid', { path: hostEnvironment.PATH });

const run = (command, more = {}) =>
  runProcess({ command, cwd: tmpdir(), signal: new AbortController().signal, ...more });

const leave = (options) => [
  'node',
  '-e',
  `const c = require('child_process').spawn(process.execPath, ['-e', 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)'], ${options});
   c.unref(); console.log(c.pid)`,
];

test('gives input, and returns the exit code with the end of the output', async () => {
  expect(await run('cat; echo oops >&2; exit 3', { input: '负数\n' })).toMatchObject({ code: 3, stderrTail: 'oops\n' });
  expect((await run(['cat'], { input: `${'x'.repeat(1e6)}负数` })).tail).toBe(`${'x'.repeat(15_998)}负数`);
});

test.each([
  ['left the process group', '{ detached: true, stdio: "inherit" }'],
  ['cleared its environment', '{ env: {}, stdio: "inherit" }'],
])('ends a child that %s', async (_, options) => {
  const pid = Number((await run(leave(options))).tail);
  expect(pid).toBeGreaterThan(0);
  expect(findProcess(pid)).toBeUndefined();
});

// These children are on the move when the command exits, so the sweep meets them at another point each time.
test.each([
  ['is changing its program', `${'env '.repeat(60)}sleep 20`],
  ['hands over to children of its own', `sh -c '${'( '.repeat(20)}sleep 20${' & )'.repeat(20)}'`],
])('ends a detached child that %s', async (_, child) => {
  // An environment this long takes several reads.
  const env = { TAG: randomUUID(), PADDING: 'x'.repeat(100_000) };
  for (let round = 0; round < 30; round++) {
    expect(await run(`${setsid} ${child} >/dev/null 2>&1 &`, { env })).toMatchObject({ code: 0 });
  }
  expect(await processesHolding(env.TAG)).toEqual([]);
});

test('an abort ends a process that ignores SIGTERM', async () => {
  const stop = new AbortController();
  const end = await run('trap "" TERM; echo up; sleep 100', { signal: stop.signal, onOutput: () => stop.abort() });
  expect(end.signal).toBe('SIGKILL');
});

test('names a program that does not exist', async () => {
  await expect(run(['no-such-program'])).rejects.toThrow(/Cannot start no-such-program/);
});
