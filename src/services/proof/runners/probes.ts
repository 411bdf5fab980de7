import { mkdir, mkdtemp, readdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, dirname, extname, join } from 'node:path';
import type { Inventory } from '../inventory.ts';
import { readCargo } from './cargo.ts';
import { readGo } from './go.ts';
import { readPytestReport } from './junit.ts';
import { NODE_PROBE, NODE_REPORTER } from './node-probe.ts';
import { PROBE_SUPPORT } from './probe-support.ts';
import { PYTEST_PROBE_FILES } from './pytest-probe.ts';
import { readRecords } from './records.ts';
import { watchSurefire } from './reports.ts';
import { shimsFor } from './shims.ts';
import { TOOL_PROBE } from './tool-probe.ts';
import type { CheckLocation, Watch } from './watch.ts';

const FALLBACK = 'pytest.xml';

const READERS: Record<string, (text: string, site: CheckLocation) => Inventory | Promise<Inventory>> = {
  '.jsonl': readRecords,
  '.go': readGo,
  '.cargo': readCargo,
  '.xml': readPytestReport,
};

async function writeAll(home: string, files: Record<string, string>): Promise<void> {
  await mkdir(join(home, 'records'));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(home, name)), { recursive: true });
    await writeFile(join(home, name), text, { mode: 0o755 });
  }
}

/**
 * Sets up the environment in which the known runners tell of each test, however deep in a script they are started.
 * With `goOn`, a runner with failed tests exits with 0, so that the rest of the command is run and judged too.
 */
export async function watchRunners(
  scratch: string,
  site: CheckLocation,
  command: string,
  goOn: boolean,
): Promise<Watch> {
  const home = await mkdtemp(join(scratch, 'probes-'));
  const records = join(home, 'records');
  const fallback = `--junitxml=${join(records, FALLBACK)}`;
  const added = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(home, 'node.cjs'))} `,
    PYTEST_ADDOPTS: `${JSON.stringify(fallback)} `,
    PYTHONPATH: join(home, 'python') + (process.env.PYTHONPATH ? delimiter : ''),
    PATH: join(home, 'bin') + delimiter,
    ...(goOn ? { MAVEN_OPTS: '-Dmaven.test.failure.ignore=true ' } : {}),
  };
  await writeAll(home, {
    'settings.json': JSON.stringify({ added, fallback, goOn }),
    'support.cjs': PROBE_SUPPORT,
    'node.cjs': NODE_PROBE,
    'reporter.cjs': NODE_REPORTER,
    'tool.cjs': TOOL_PROBE,
    ...PYTEST_PROBE_FILES,
    ...(await shimsFor(site, command, join(home, 'tool.cjs'), added.NODE_OPTIONS)),
  });
  const readSurefire = await watchSurefire(site);
  const env = Object.fromEntries(Object.entries(added).map(([name, text]) => [name, text + (process.env[name] ?? '')]));
  return {
    env: { ...env, NODE_TEST_CONTEXT: undefined },
    async collect() {
      const names = await readdir(records);
      const parts = await readSurefire();
      for (const name of names) {
        const read = READERS[extname(name)];
        if (read) parts.push(await read(await readFile(join(records, name), 'utf8'), site));
      }
      return { parts, failuresSetExitCode: !goOn || names.includes(FALLBACK) };
    },
  };
}
