// The real loop, store and git, with agents that fail at random. `npm run simulate` gives it 1,000 tasks.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runLoop } from '../../dist/index.js';
import { openProject } from '../../src/orchestration/project/project.ts';
import { hostEnvironment } from '../support/host.ts';
import { Project } from '../support/project.ts';
import { seeded } from '../support/random.ts';

const TASKS = Number(hostEnvironment.HIVE_SIMULATED_TASKS ?? 60);
const limits = { revisions: 1, retries: 1, attempts: 2 };

const says = (reply) => ({
  outcome: 'passed',
  value: { text: typeof reply === 'string' ? reply : JSON.stringify(reply) },
});

/** Each fault is counted as it is made, so that the failure log can be held against it. */
function faultyAgent(tally) {
  const streams = new Map();
  const breaks = (result) => {
    tally.faults++;
    return result;
  };
  function build(name, roll, { cwd }) {
    if (roll < 0.2) return says('Done.');
    mkdirSync(join(cwd, 'work'), { recursive: true });
    writeFileSync(join(cwd, 'work', name), roll < 0.3 ? 'red' : 'good');
    return says('Done, and all tests pass.');
  }
  function review(roll) {
    if (roll > 0.96) return breaks(says('Looks good!'));
    return says({ verdict: roll > 0.88 ? 'revise' : 'pass', score: 90 });
  }
  return {
    async call(call) {
      if (call.role === 'reflector') return says({ lessons: [] });
      const [name, number] = call.prompt.match(/job-(\d+)/);
      // A stream for each task, so that the order of parallel jobs does not change its luck.
      if (!streams.has(name)) streams.set(name, seeded(Number(number), 100));
      const roll = streams.get(name)();
      tally.calls.set(name, (tally.calls.get(name) ?? 0) + 1);
      if (roll < 0.08) return breaks({ outcome: 'failed', kind: 'crash', message: 'broke' });
      if (roll < 0.12) breaks(appendFileSync(call.env.HIVE_DIAGNOSTICS, '{"error": "half done"}\n'));
      return call.role === 'builder' ? build(name, roll, call) : review(roll);
    },
  };
}

test(`${TASKS} tasks with random faults: none done unlanded, no failure untraced, calls bounded`, {
  timeout: 3_600_000,
}, async () => {
  const project = new Project({ files: { README: '' }, config: { limits, checks: { test: '! grep -rqs red work' } } });
  const { board, database } = await openProject(project.root);
  const random = seeded(0, 2 * TASKS);
  database.transaction(() => {
    for (let n = 1; n <= TASKS; n++)
      board.add({ title: `job-${n}`, after: n > 1 && random() < 0.2 ? [`t${Math.ceil(random() * (n - 1))}`] : [] });
  });
  const tally = { faults: 0, calls: new Map() };
  const agent = faultyAgent(tally);
  const account = await runLoop({ cwd: project.root, jobs: 4, agents: { ann: agent, bob: agent, cy: agent } });

  const [tasks, runs, diagnostics] = await Promise.all([
    project.board(),
    project.json('runs'),
    project.json('diagnostics'),
  ]);
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const done = tasks.filter(({ state, fix }) => state === 'done' && !fix);
  const landed = project
    .git('grep', '-l', 'good', 'hive/integration')
    .split('\n')
    .map((path) => path.split('/').at(-1));
  expect(done.map(({ title }) => title).sort()).toEqual(landed.sort());
  expect(project.filesAt('hive/integration')).toHaveLength(landed.length + 2);
  expect(runs.filter(({ status }) => status === 'verified')).toHaveLength(done.length);
  for (const task of tasks.filter(({ fix }) => !fix)) {
    expect(
      task.after.every((id) => byId.get(id).state === 'done'),
      task.title,
    ).toBe(task.state === 'done');
  }

  const failures = runs.filter(({ status }) => status === 'failed');
  const traced = new Set(diagnostics.map((line) => line.run_id));
  expect(failures.filter(({ id, fixTask }) => !traced.has(id) || !byId.has(fixTask))).toEqual([]);
  expect(diagnostics.filter(({ kind }) => ['crash', 'diagnostic', 'bad_reply'].includes(kind))).toHaveLength(
    tally.faults,
  );
  expect(tasks.filter(({ fix }) => fix && byId.get(fix.origin).fix)).toEqual([]);
  expect(Math.max(...tally.calls.values())).toBeLessThanOrEqual(
    2 * (1 + limits.attempts) * (1 + limits.revisions) * (1 + limits.retries),
  );
  expect(account.status).toBe(done.length === TASKS ? 'done' : 'failed');
  expect(Math.min(failures.length, done.length - TASKS / 2)).toBeGreaterThan(0);
  const calls = [...tally.calls.values()].reduce((sum, count) => sum + count);
  console.log(
    `${done.length} of ${TASKS} done, ${failures.length} failed runs, ${tally.faults} faults, ${calls} calls`,
  );
});
