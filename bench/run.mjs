// npm run bench [-- NAME...]. docs/internals/performance.md explains each measure.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { pages } from './pages.mjs';
import { AGENT, addTasks, HIVE, here, medians, repository, scratch, time, weigh } from './support.mjs';
import { steps, workers } from './temporal.mjs';
import { VERDICTS } from './verdict.mjs';

const RUN = ['run', 'Change the bound', '--workflow', 'planExecuteReview'];
const hive =
  (folder, ...args) =>
  () =>
    time(folder, ['node', HIVE, ...args]);
const floor = (folder) => () => time(folder, ['sh', here('floor.sh'), AGENT, scratch('floor')]);
const compare = (what, ms, other, otherMs) =>
  console.log(`${what}: ${ms.toFixed(0)} ms, ${(ms / otherMs).toFixed(2)} times ${other} (${otherMs.toFixed(0)} ms)`);

function installSandcastle() {
  const prefix = here('../.tools/sandcastle');
  if (!existsSync(prefix))
    execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '@ai-hero/sandcastle@0.13.0']);
  return `${prefix}/node_modules/@ai-hero/sandcastle`;
}

/** Copies one real run, since making 10,000 would take hours. */
function filledRepository(count) {
  const folder = repository(`filled-${count}`);
  hive(folder, ...RUN)();
  addTasks(folder, count);
  const database = new DatabaseSync(`${folder}/.git/hive/hive.db`);
  database.exec(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    INSERT INTO runs (id, status, result) SELECT 'r' || i, status, json_set(result, '$.id', 'r' || i) FROM runs, n;
    INSERT INTO events (run, at, type, key, data)
    SELECT runs.id, at, type, key, data FROM runs, events WHERE runs.seq > 1`);
  database.close();
  return folder;
}

const MEASURES = {
  run() {
    const [folder, other, installed] = [repository('small'), repository('other'), installSandcastle()];
    const sandcastle = () => time(other, ['node', here('sandcastle.mjs'), installed, AGENT]);
    const [own, least, rival] = medians([hive(folder, ...RUN), floor(other), sandcastle], 11);
    compare('warm run', own, 'the floor', least);
    compare('warm run', own, 'sandcastle', rival);
    console.log(`peak memory of a warm run: ${medians([() => weigh(folder, RUN).mb], 3)[0].toFixed(0)} MB`);
  },
  version() {
    const [own, bare] = medians([hive('.', '--version'), () => time('.', ['node', '-e', '0'])], 21);
    compare('hive --version', own, 'node -e 0', bare);
  },
  hook() {
    const cwd = repository('hook');
    const send = (name) =>
      time(cwd, ['node', HIVE, 'hook', 'claude'], {
        input: JSON.stringify({ session_id: 's', cwd, hook_event_name: name }),
      });
    send('SessionStart');
    const [own, bare] = medians([() => send('Stop'), () => time(cwd, ['node', '-e', '0'])], 21);
    // The hook exits 0 whatever happens, so its own record must show that it did its work.
    if (!existsSync(`${cwd}/.git/hive/conversations`)) throw new Error('The hook noted no conversation.');
    compare('the hook with nothing changed', own, 'node -e 0', bare);
  },
  flood() {
    const flood = `[ $HIVE_ROLE != executor ] || node -e 'for (let n = 0; n < 1000; n++) console.error("x".repeat(1e6))'; sh "$0"`;
    console.log(
      `peak memory with an agent that prints 1 GB: ${weigh(repository('flood', { agent: ['sh', '-c', flood, AGENT] }), RUN).mb.toFixed(0)} MB`,
    );
  },
  lists() {
    const [small, large] = [100, 10_000].map(filledRepository);
    for (const args of [['board', 'list'], ['runs'], ['status']]) {
      const [few, many] = medians([hive(small, ...args), hive(large, ...args)], 7);
      compare(`${args.join(' ')} with 10,000`, many, 'with 100', few);
    }
  },
  large() {
    const folder = repository('large', { extraFiles: 50_000 });
    const [own, least] = medians([hive(folder, ...RUN), floor(folder)], 3);
    compare('warm run among 50,000 files', own, 'the floor', least);
  },
  jobs() {
    const folder = repository('jobs');
    addTasks(folder, 32);
    const { ms } = weigh(folder, ['loop', '--jobs', '8'], { AGENT_SLEEP: '5' });
    const idealMs = (32 * 2 * 5000) / 8;
    console.log(
      `32 tasks on 8 jobs: ${(ms / 1000).toFixed(1)} s, ${((100 * idealMs) / ms).toFixed(0)}% of the ideal speed-up`,
    );
  },
  long() {
    for (const count of [100, 1000]) {
      const folder = repository(`long-${count}`, { check: 'true' });
      addTasks(folder, count);
      const { ms, mb } = weigh(folder, ['loop']);
      console.log(`a loop of ${count} tasks: ${(ms / count).toFixed(0)} ms a task, ${mb.toFixed(0)} MB`);
    }
  },
  ...VERDICTS,
  pages,
  workers,
  steps,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
for (const name of chosen) {
  if (!MEASURES[name]) throw new Error(`No measure "${name}". There are: ${Object.keys(MEASURES).join(', ')}`);
  await MEASURES[name]();
}
