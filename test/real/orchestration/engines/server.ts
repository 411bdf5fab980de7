import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { bareEnvironment } from '../../../support/environment.ts';
import { hostEnvironment } from '../../../support/host.ts';
import { program } from '../../support/conda.ts';
import { freePort } from '../../support/port.ts';

/** A real Temporal server on loopback, which keeps its workflows from one `start` to the next. */
export async function startTemporal() {
  const bin = await program('temporalio-cli', 'temporal');
  const home = mkdtempSync(join(tmpdir(), 'temporal-'));
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const env = { ...bareEnvironment(home, hostEnvironment.PATH), TEMPORAL_VERSION_CHECK_DISABLED: 'true' };
  const temporal = (args, more) => execa(bin, args, { env, extendEnv: false, ...more });
  let running = null;

  const server = {
    address,
    /** Temporal's own command line. */
    cli: async (...args) => (await temporal([...args, '--address', address])).stdout,
    async start() {
      const where = ['--ip', '127.0.0.1', '--port', String(port), '--db-filename', join(home, 'temporal.db')];
      running = temporal(['server', 'start-dev', '--headless', '--log-level', 'never', ...where], { reject: false });
      const isUp = () => server.cli('workflow', 'count').then(Boolean, () => false);
      while (!(await isUp())) {
        if (running.exitCode !== null) throw new Error(`Temporal did not start: ${(await running).stderr}`);
        await sleep(100);
      }
    },
    async stop() {
      running.kill('SIGKILL');
      await running;
    },
    forget() {
      for (const end of ['', '-wal', '-shm', '-journal']) rmSync(join(home, `temporal.db${end}`), { force: true });
    },
  };
  await server.start();
  return server;
}
