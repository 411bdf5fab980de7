import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { linuxEnvironment } from '../../../src/base/process/linux.ts';

test.runIf(process.platform === 'linux')('an exec never cuts the environment short', async () => {
  const script = 'exec /usr/bin/env /bin/sh -c "$0" "$0"';
  const env = { LONG: 'x'.repeat(100_000) };
  const child = spawn('/bin/sh', ['-c', script, script], { env, stdio: 'ignore' });
  onTestFinished(() => child.kill('SIGKILL'));
  let shortest = Number.POSITIVE_INFINITY;
  for (let read = 0; read < 3000; read++) shortest = Math.min(shortest, (await linuxEnvironment(child.pid)).length);
  expect(shortest).toBeGreaterThan(env.LONG.length);
});
