// Kills Hive at random moments of runs, loops, follow-ups, notes and pauses. `npm run chaos` makes 500 kills.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { hostEnvironment } from '../support/host.ts';
import { processesHolding } from '../support/processes.ts';
import { Project } from '../support/project.ts';
import { seeded } from '../support/random.ts';

const KILLS = Number(hostEnvironment.HIVE_CHAOS_KILLS ?? 40);
const TITLES = ['one', 'two', 'three'];

/** Notes each call, and leaves a process behind for Hive to end. */
const AGENT = `
echo "$HIVE_RUN_ID" >> "$HOME/calls"
setsid sleep 600 >/dev/null 2>&1 &
case $HIVE_ROLE in
  planner) echo '{"summary": "", "steps": ["x"]}' ;;
  executor | builder)
    case $HIVE_TASK_TITLE:$(cat) in
      steered:*THE-NOTE*) echo heard > note.txt ;;
      steered:*) touch half.txt "$HOME/working-for-$PPID"; sleep 600 ;;
      *) echo once >> "$HIVE_TASK_TITLE.txt" ;;
    esac
    sleep 0.05; echo Done ;;
  reflector) echo '{"lessons": []}' ;;
  *) echo '{"verdict": "pass", "score": 90}' ;;
esac`;

function newProject() {
  const agents = Object.fromEntries(
    ['ann', 'bob', 'cy'].map((name) => [name, { type: 'command', command: ['sh', '-c', AGENT] }]),
  );
  return new Project({ files: { README: '' }, tools: ['setsid'], config: { agents, checks: { test: 'ls' } } });
}

function query(project, sql) {
  const database = new DatabaseSync(`${project.root}/.git/hive/hive.db`, { timeout: 10_000 });
  const rows = database.prepare(sql).all();
  database.close();
  return rows;
}

function expectSound(project, kills) {
  expect(query(project, 'PRAGMA integrity_check').map(Object.values)).toEqual([['ok']]);
  const repeated = `SELECT later.key FROM events AS done JOIN events AS later USING (run, key)
    WHERE done.type = 'step.finished' AND later.type LIKE 'step.%' AND later.id > done.id`;
  expect(query(project, repeated)).toEqual([]);
  // Counted by the agents themselves: each kill may cost the steps then under way, two at most.
  const [{ finished }] = query(
    project,
    "SELECT count(*) AS finished FROM events WHERE type = 'step.finished' AND data ->> 'agent' NOT NULL",
  );
  expect(readFileSync(`${project.env.HOME}/calls`, 'utf8').split('\n').length - 1).toBeLessThanOrEqual(
    finished + 2 * kills,
  );
  expect(query(project, "SELECT id FROM runs WHERE status = 'running'")).toEqual([]);
  project.git('fsck', '--no-dangling');
  expect(project.git('status', '--porcelain')).toBe('');
}

const run = {
  prepare: async () => {},
  args: async (project) => ((await project.json('runs')).length > 0 ? ['resume'] : ['run', 'one', '--planner', 'ann']),
  async expectDone(project) {
    const results = await project.json('runs');
    expect(results).toMatchObject([{ status: 'verified' }]);
    const steps = results[0].steps.filter(({ message }) => !message?.includes('times running'));
    expect(steps).toMatchObject(Array(4).fill({ outcome: 'passed' }));
    expect(project.git('show', `${results[0].branch}:one.txt`)).toBe('once');
  },
};

const loop = {
  prepare: (project) =>
    project.start(['board', 'import', '-'], { input: TITLES.map((title) => `- [ ] ${title}\n`).join('') }).ended,
  args: async () => ['loop', '--jobs', '2'],
  async expectDone(project) {
    expect((await project.board()).map(({ state }) => state)).toEqual(['done', 'done', 'done']);
    expect(project.git('log', '--no-merges', '--format=%s', 'main..hive/integration').split('\n').sort()).toEqual(
      TITLES.toSorted(),
    );
    // The answer to a task that waits after five deaths is a note, which the builder is called again to read.
    for (const title of TITLES) {
      const { steps } = (await project.json('runs')).find((result) => result.title === title);
      const builds = steps.filter(({ phase, outcome }) => phase === 'builder' && outcome === 'passed');
      const waits = steps.filter(({ message }) => message?.includes('times running'));
      expect(builds.length).toBeLessThanOrEqual(1 + waits.length);
      expect(project.git('show', `hive/integration:${title}.txt`)).toBe(builds.map(() => 'once').join('\n'));
    }
  },
};

const followUp = {
  prepare: (project) => project.hive('run', 'one'),
  args: async (project) => ((await project.json('runs')).length > 1 ? ['resume'] : ['continue', 'two']),
  async expectDone(project) {
    const [last, first, ...others] = await project.json('runs');
    expect([last, others]).toMatchObject([{ status: 'verified', continues: first.id, base: project.base }, []]);
    for (const title of ['one', 'two']) expect(project.git('show', `${last.branch}:${title}.txt`)).toBe('once');
  },
};

/** The executor works until it is paused, and finishes only once it has been told the note. */
const steered = {
  prepare: async () => {},
  async args(project) {
    const [result] = await project.json('runs');
    // A run also waits after five deaths, which keep the agent's files under a ref and not in the work.
    const wasPaused = result?.steps.some(({ message }) => message?.includes('Paused'));
    if (result?.status === 'waiting' && wasPaused) await project.hive('tell', result.id, 'THE-NOTE');
    return result ? ['resume'] : ['run', 'steered'];
  },
  async meanwhile(project, child) {
    const working = `${project.env.HOME}/working-for-${child.pid}`;
    while (!existsSync(working) && child.exitCode === null && !child.killed) await sleep(20);
    if (existsSync(working)) await project.hive('pause', (await project.json('runs'))[0].id);
  },
  async expectDone(project) {
    const [result, ...others] = await project.json('runs');
    expect([result.status, others]).toEqual(['verified', []]);
    expect(project.filesAt(result.commit)).toEqual(expect.arrayContaining(['half.txt', 'note.txt']));
  },
};

/** A run may wait after a pause, and where chance has hit one step five times running. */
async function mayGoOn(kind, project, stdout) {
  for (const { id, needs } of await project.board()) if (needs) await project.hive('board', 'answer', id, 'Go on.');
  return kind === steered || stdout.includes('times running');
}

/** Kills and restarts until the work ends by itself. Returns how many kills that took, and the longest life. */
async function torment(kind, lifeMs, random) {
  const project = newProject();
  await kind.prepare(project);
  for (let kills = 0; ; ) {
    const { child, ended } = project.start(await kind.args(project));
    const begun = Date.now();
    const steering = kind.meanwhile?.(project, child);
    await Promise.race([ended, sleep(random() * lifeMs * (1 + kills / 20), undefined, { ref: false })]);
    child.kill('SIGKILL');
    const { code, stdout, stderr } = await ended;
    await steering;
    kills += Number(code === null);
    if (code === null || (code === 4 && (await mayGoOn(kind, project, stdout)))) continue;
    expect(code, stdout + stderr).toBe(0);
    const life = Date.now() - begun;
    await kind.expectDone(project);
    expectSound(project, kills);
    await expect.poll(() => processesHolding(`HOME=${project.env.HOME}\0`), { timeout: 10_000 }).toEqual([]);
    return { kills, life };
  }
}

test.each([
  ['runs', run, 1],
  ['loops', loop, 2],
  ['follow-ups', followUp, 3],
  ['notes and pauses', steered, 4],
])(`%s survive ${KILLS / 4} kills`, { timeout: 3_600_000 }, async (_, kind, seed) => {
  const random = seeded(seed, 2 * KILLS);
  const { life } = await torment(kind, 1e7, () => 1);
  for (let kills = 0; kills < KILLS / 4; ) kills += (await torment(kind, life * 0.75, random)).kills;
});
