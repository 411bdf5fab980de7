import { chmodSync, copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shell-quote';
import which from 'which';
import { injectedPath } from '../../../base/process/injected.ts';
import { bun } from './bun.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { maven } from './maven.ts';
import { node } from './node.ts';
import { pytest } from './pytest.ts';
import type { Probe, ProbeSettings, Runner, RunRequest, Shim, Watch } from './runner.ts';
import { tap } from './tap.ts';
import { unittest } from './unittest.ts';

const RUNNERS: Runner[] = [node, pytest, unittest, go, cargo, maven, gradle, bun, tap];

function writeShim(probes: string, { program, testWrapper, nodeOptions }: Shim, path = ''): void {
  const original = which.sync(program, { nothrow: true, path });
  if (!original) return;
  const variables = {
    program: original,
    original_path: path,
    node: process.execPath,
    test_wrapper: testWrapper,
    node_options: nodeOptions,
  };
  const lines = Object.entries(variables).map(([name, value = '']) => `${name}=${quote([value])}\n`);
  const file = join(probes, 'bin', program);
  writeFileSync(`${file}.env`, lines.join(''));
  copyFileSync(join(probes, 'shim.sh'), file);
  chmodSync(file, 0o755);
}

/** Sets up the environment in which the known runners tell of each test, however deep in a script they are started. */
export async function watchRunners(scratch: string, request: Omit<RunRequest, 'probes' | 'records'>): Promise<Watch> {
  const { env, continueAfterFailures, stopAtFailure, onlyFiles } = request;
  // The probes are copied because they find their settings and records beside themselves.
  const probes = mkdtempSync(join(scratch, 'probes-'));
  cpSync(injectedPath('services/proof/runners/injected/'), probes, { recursive: true });
  mkdirSync(join(probes, 'bin'));
  const added: Record<string, string> = { PATH: join(probes, 'bin') + delimiter };
  const attached: Probe[] = [];
  for (const runner of RUNNERS) {
    const records = join(probes, 'records', runner.name);
    mkdirSync(records, { recursive: true });
    const probe = await runner.attach({ ...request, probes, records });
    for (const [name, text] of Object.entries(probe.prepend ?? {})) added[name] = text + (added[name] ?? '');
    for (const shim of probe.shims ?? []) writeShim(probes, shim, env.PATH);
    attached.push(probe);
  }
  const settings: ProbeSettings = { added, continueAfterFailures, stopAtFailure, onlyFiles };
  writeFileSync(join(probes, 'settings.json'), JSON.stringify(settings));
  const variables = Object.entries(added).map(([name, text]) => [name, text + (env[name] ?? '')]);
  return {
    env: { ...Object.fromEntries(variables), NODE_TEST_CONTEXT: undefined },
    async read() {
      const results = await Promise.all(attached.map((probe) => probe.read()));
      return {
        inventories: results.flatMap(({ inventories }) => inventories),
        failuresSetExitCode: !continueAfterFailures || results.some((each) => each.failuresSetExitCode),
        selectsFiles: existsSync(join(probes, 'records', 'selects-files')),
      };
    },
  };
}
