import { existsSync } from 'node:fs';
import { addTasks, HIVE, here, medians, repository, scratch, start, time } from './support.mjs';

const SERVER = here('../.tools/temporalio-cli-1.7.0/env/bin/temporal');
const PORT = '17233';
const QUIET = { TEMPORAL_VERSION_CHECK_DISABLED: 'true' };
const TRUST = { HIVE_TRUST: '1' };
const engine = { type: 'temporal', address: `127.0.0.1:${PORT}` };

const short = ['executor', 'tester', 'reviewer'];
const further = Array.from({ length: 10 }, (_, n) => ({ phase: `review${n}`, role: 'reviewer', prompt: 'Look.' }));
const workflows = { short, long: [...short, ...further] };

async function withServer(work) {
  if (!existsSync(SERVER)) throw new Error('"npm run test:real" installs the Temporal server that this measure needs.');
  const args = ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', PORT, '--log-level', 'never'];
  const server = await start('.', [SERVER, ...args], /Server:/, QUIET);
  await work().finally(server.stop);
}

/** Each worker has its own clone. */
async function withTeam(name, workers, more, work) {
  const owner = repository(name, { config: { workflows, engine } });
  const remote = scratch(`${name}.git`);
  time(owner, ['git', 'clone', '-q', '--bare', '.', remote]);
  time(owner, ['git', 'remote', 'add', 'origin', remote]);
  const hire = (_, n) => {
    const clone = scratch(`${name}-${n}`);
    time('.', ['git', 'clone', '-q', '--no-local', remote, clone]);
    return start(clone, ['node', HIVE, 'worker'], /is ready/, { ...TRUST, ...more });
  };
  const hired = await Promise.all(Array.from({ length: workers }, hire));
  try {
    return work(owner);
  } finally {
    await Promise.all(hired.map(({ stop }) => stop()));
  }
}

export function workers() {
  return withServer(async () => {
    let alone;
    for (const count of [1, 2, 4]) {
      const ms = await withTeam(`workers-${count}`, count, { AGENT_SLEEP: '5' }, (owner) => {
        addTasks(owner, 48);
        return time(owner, ['node', HIVE, 'loop', '--jobs', '12'], TRUST);
      });
      alone ??= ms;
      console.log(
        `48 tasks on ${count}: ${(ms / 1000).toFixed(1)} s, ${(alone / ms).toFixed(2)} times the throughput of 1`,
      );
    }
  });
}

/** Two workflows of different lengths tell what a step adds from what a run adds. */
export function steps() {
  const measure = (owner) => {
    const runs = [owner, repository('steps-local', { config: { workflows } })].flatMap((folder) =>
      Object.keys(workflows).map(
        (workflow) => () => time(folder, ['node', HIVE, 'run', 'Change the bound', '-w', workflow], TRUST),
      ),
    );
    const [few, many, localFew, localMany] = medians(runs, 7);
    const perStep = (many - few - (localMany - localFew)) / further.length;
    const perRun = few - localFew - short.length * perStep;
    console.log(`Temporal adds ${perStep.toFixed(0)} ms a step, and ${perRun.toFixed(0)} ms a run`);
  };
  return withServer(() => withTeam('steps', 1, {}, measure));
}
