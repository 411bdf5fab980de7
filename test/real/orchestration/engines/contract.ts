import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProcess } from '../../../../src/base/process/table.ts';
import { openProject } from '../../../../src/orchestration/project/project.ts';
import { eventually } from '../../../support/eventually.ts';
import {
  APPROVES,
  adds,
  BROKEN,
  CRASHES,
  clampProbe,
  clampTest,
  examines,
  finds,
  GREEN,
  HANGS,
  HIGH,
  MENDS,
  PLANS,
  probes,
  ROUNDS,
  SPECIAL,
  sendsBack,
  TASK,
  TESTS,
  writes,
} from '../../../support/samples.ts';

const LIMITED = { diagnostic: { kind: 'rate_limit', error: 'slow down' } };
const pair = { roles: { executor: ['bob', 'di'] } };
const phases = ({ steps }) => steps.map(({ phase }) => phase).join(' ');

/** Does what `hive pause` does, or with a note `hive tell --now`. */
export async function interrupt(project, note?) {
  const { history, runs } = await openProject(project.root);
  if (note) history.record(runs.find().id, { type: 'note', text: note });
  history.record(runs.find().id, { type: 'interrupt', resume: note !== undefined });
}

/** Starts a run, and returns once its executor has written src/half.js and hangs. */
export async function startHalfDone(project) {
  project.play({ executor: [{ ...adds('half'), sh: 'touch "$OUTSIDE/half"', ...HANGS }, MENDS] });
  const started = project.start(['run', TASK, '--json']);
  await eventually(() => readFileSync(join(project.outside, 'half')));
  return started;
}

/** What every engine must do alike. `open` takes the options of a `Project`. */
export function engineContract(open) {
  test('a probe finds a regression, reaches the executor, and meets the revision', async () => {
    const finding = { message: 'Fractions are lost.', kind: 'regression', probe: 'fraction' };
    const reviewer = [
      probes(clampProbe('fraction', 2.5), clampProbe('high', 77)),
      { say: { verdict: 'revise', score: 30, findings: [finding] } },
      APPROVES,
    ];
    const project = await open({ turns: { executor: [ROUNDS, MENDS], reviewer } });
    const run = await project.run();
    expect([run.status, phases(run)]).toEqual([
      'verified',
      'executor tester reviewer reviewer executor tester reviewer',
    ]);
    expect(run.steps[2].message).toBe('no verdict yet, 2 probes run; changed: fraction, high');
    const { prompt } = project.calls('executor')[1];
    expect(prompt).toMatch(/- gives 2\.5\n\+ gives 3\n.*node probes\/clamp\.js.*clamp\(2\.5/s);
    expect(prompt).not.toContain('gives 77');
    expect(project.calls('reviewer')[2].prompt).toMatch(
      /<changed_since_your_last_review>.*-exports.*Math\.round.*"fraction": the same on both sides.*has changed since/s,
    );
    expect(run.proof.behaviour).toMatchObject([
      { name: 'fraction', changed: false },
      { name: 'high', changed: true, before: { exit: 0, output: 'gives 77\n' }, after: { output: 'gives 10\n' } },
    ]);
    expect(project.filesAt(run.commit)).not.toContain('probes/clamp.js');
  });

  test("an examiner works beside the executor and blind to it, and its test and a reviewer's join the change", async () => {
    // Each goes on only once the other has started.
    const meet = (own, other) => `touch "$OUTSIDE/${own}"; until test -e "$OUTSIDE/${other}"; do sleep 0.1; done`;
    const examiner = { ...examines(HIGH), sh: `${meet('asks', 'built')}; cat src/clamp.js > "$OUTSIDE/seen"` };
    const refuted = clampTest('keeps 5', 'assert.equal(clamp(5, 0, 10), 5)', 'test/five.test.js');
    const named = clampTest('has a name', "require('../src/name.js')", 'test/name.test.js');
    const executor = [
      { ...SPECIAL, write: { ...SPECIAL.write, [HIGH.path]: refuted.content }, sh: meet('built', 'asks') },
      MENDS,
      adds('name'),
    ];
    const reviewer = [finds('revise', refuted), finds('pass', named), APPROVES];
    const project = await open({
      config: { roles: { examiner: 'di' } },
      turns: { examiner: [examiner], executor, reviewer },
    });
    const run = await project.run('--workflow', 'examined');
    expect([run.status, phases({ steps: run.steps.slice(2) })]).toEqual([
      'verified',
      'tester executor tester reviewer reviewer executor tester reviewer',
    ]);
    expect(readFileSync(join(project.outside, 'seen'), 'utf8')).toBe(BROKEN);
    expect(project.calls('executor').map(({ prompt }) => prompt.includes('lowers 11'))).toEqual([false, true, false]);
    expect(project.filesAt(run.commit).filter((path) => path.startsWith('test/'))).toEqual([
      'test/clamp.test.js',
      HIGH.path,
      'test/high_2.test.js',
      named.path,
    ]);
  });

  test('a verified run leaves its branch, receipt, logs and ledger with its owner', async () => {
    const project = await open({
      turns: { reviewer: [sendsBack('NAME-IT'), APPROVES], executor: [MENDS, adds('name')] },
    });
    const { code, json: run, stderr } = await project.hive(TASK, '-w', 'planExecuteReview', '--json');
    expect([code, phases(run)]).toEqual([0, 'planner executor tester reviewer executor tester reviewer']);
    expect(project.git('log', '--format=%P %s', '-1', run.branch)).toBe(`${project.base} ${TASK}`);
    expect(project.calls('executor')[1].prompt).toMatch(/Wrap it in Math.min[\s\S]*NAME-IT/);
    expect(run.proof.redToGreen).toEqual([expect.stringContaining('lowers high values')]);
    expect(stderr.match(/Already failing on the base/g)).toHaveLength(1);
    expect((await project.hive('logs', '--phase', 'reviewer')).stdout).toMatch(/== reviewer cy[\s\S]*"score":90/);
    expect((await project.hive('logs', '--phase', 'base')).stdout).toContain('lowers high values');
    expect((await project.json('runs'))[0]).toMatchObject({ id: run.id, status: 'verified', spend: { calls: 5 } });
    expect((await project.hive('apply', run.id)).code).toBe(0);
    expect(project.read('src/name.js')).toContain('true');
  });

  test('a crash is tried as often as limits.retries says, and becomes one fix task', async () => {
    const project = await open({ turns: { executor: [{ ...MENDS, ...CRASHES }] }, config: { limits: { retries: 2 } } });
    const run = await project.run();
    expect(run).toMatchObject({ code: 1, failure: { phase: 'executor', kind: 'crash' } });
    expect([project.calls().length, (await project.json('diagnostics')).length]).toEqual([3, 3]);
    expect(await project.board()).toMatchObject([{ id: run.fixTask, title: 'Fix: executor phase failed' }]);
    expect(project.git('show', `${run.branch}:src/clamp.js`)).toContain('Math.min');
  });

  test('a spent budget leaves the run waiting until it is raised', async () => {
    const project = await open({ config: { limits: { runTime: '1ms' } } });
    expect((await project.run()).failure).toMatchObject({ phase: 'reviewer', kind: 'budget' });
    expect((await project.json('resume')).status).toBe('waiting');
    project.configure({});
    expect([(await project.json('resume')).status, project.calls().length]).toEqual(['verified', 2]);
  });

  test('a run that waits can be cancelled', async () => {
    const project = await open({ turns: { reviewer: [LIMITED] } });
    const { id } = await project.run();
    expect(await project.json('cancel', id)).toMatchObject({ status: 'cancelled', branch: expect.any(String) });
  });

  test('the loop plans, builds side by side, sends a conflict back and lands', async () => {
    const together =
      'touch "$OUTSIDE/up-$HIVE_TASK_TITLE"; until [ -e "$OUTSIDE/up-a" -a -e "$OUTSIDE/up-b" ]; do sleep 0.05; done';
    const builds = (name) => [{ ...writes({ 'shared.txt': name }), sh: together }, writes({ 'shared.txt': 'both' })];
    const turns = {
      pm: [{ say: { milestone: { title: 'First', body: '' } } }, { say: { milestone: null } }],
      scout: [{ say: { report: 'Nothing is there.' } }],
      architect: [{ say: { tasks: ['a', 'b'].map((id) => ({ id, title: id, body: '', after: [] })) } }],
      reflector: [{ say: { lessons: ['Share with care.'] } }],
      'builder:a': builds('a'),
      'builder:b': builds('b'),
    };
    const project = await open({ files: GREEN, turns });
    expect(await project.json('loop', '--goal', 'Share', '--jobs', '2')).toMatchObject({ status: 'done' });
    expect([project.git('show', 'hive/integration:shared.txt'), project.calls('builder').length]).toEqual(['both', 3]);
    expect((await project.hive('memory', 'list')).stdout).toContain('Share with care.');
  });

  test('a loop that a signal stops goes on from the interrupted step', async () => {
    const project = await open({ files: GREEN, turns: { builder: [adds('a')], critic: [HANGS, APPROVES] } });
    await project.hive('board', 'add', 'a');
    const { child, ended } = await project.startUntil('critic', ['loop']);
    child.kill('SIGTERM');
    expect([(await ended).code, await project.board()]).toMatchObject([143, [{ state: 'open' }]]);
    expect([(await project.hive('loop')).code, project.calls('builder').length]).toEqual([0, 1]);
  });

  test('a mended phase is proved on what landed, also where that is a merge', async () => {
    const afterOther = 'until git rev-parse -q --verify hive/integration:src/b.js; do sleep 0.05; done';
    const turns = { planner: [{ diagnostic: { error: 'NO-TEMPLATE' } }, PLANS], 'builder:b': [adds('b')] };
    const project = await open({ files: GREEN, turns });
    await project.run('-w', 'planExecuteReview');
    project.play({ ...turns, builder: [{ ...adds('template'), sh: `cd "${project.root}"; ${afterOther}` }] });
    await project.hive('board', 'add', 'b');
    expect((await project.hive('loop', '--jobs', '2')).code).toBe(0);
    expect([project.calls('planner').length, project.calls('builder').length]).toEqual([2, 2]);
  });

  test("cancelling ends the base's checks", async () => {
    const project = await open({});
    const pidFile = join(project.outside, 'check.pid');
    project.configure({ checks: { test: `echo $$ > ${pidFile}; exec sleep 1000` } });
    const { child, ended, output } = project.start(['run', TASK, '--json']);
    await eventually(() => expect([output.stderr, readFileSync(pidFile, 'utf8')].join()).toMatch(/… tester.*\d\n$/s));
    child.kill('SIGINT');
    expect((await ended).json.status).toBe('cancelled');
    expect(findProcess(Number(readFileSync(pidFile, 'utf8')))).toBeUndefined();
  });

  test('a command phase may have the name of a built-in one', async () => {
    const own = ['executor', 'tester', { phase: 'tester', run: 'true' }, 'reviewer'];
    expect((await (await open({ config: { workflows: { own } } })).run('-w', 'own')).status).toBe('verified');
  });

  test('the next agent starts from the same tree, and a limited one is passed over by the next process', async () => {
    const project = await open({ config: pair, turns: { bob: [{ ...LIMITED, write: { 'half.txt': '' } }] } });
    expect(project.filesAt((await project.run()).commit)).not.toContain('half.txt');
    expect((await project.run()).status).toBe('verified');
    expect(project.calls('executor').map(({ name }) => name)).toEqual(['bob', 'di', 'di']);
  });

  test('a short rate limit is waited out, and a long one leaves the run waiting until it is resumed', async () => {
    const short = { diagnostic: { ...LIMITED.diagnostic, retryAfter: 0.05 } };
    const project = await open({ turns: { executor: [short, LIMITED, MENDS] } });
    expect(await project.run()).toMatchObject({ code: 4, failure: { kind: 'rate_limit' }, fixTask: null });
    expect(project.calls()).toHaveLength(2);
    expect((await project.json('resume')).status).toBe('verified');
  });

  test.each([
    ['two passes outvote a crash', { ann: [CRASHES] }, { status: 'verified' }],
    [
      'two refusals outvote a pass',
      { ann: [sendsBack('No.')], di: [sendsBack('No.')] },
      { failure: { kind: 'rejected' } },
    ],
    [
      'an edit is outvoted by nobody',
      { ann: [{ ...APPROVES, write: { x: '' } }] },
      { failure: { kind: 'wrote_files' } },
    ],
  ])('fanOutReview: %s', async (_, turns, expected) => {
    const project = await open({
      turns,
      config: { roles: { reviewer: ['ann', 'cy', 'di'] }, limits: { revisions: 0, retries: 0 } },
    });
    expect(await project.run('-w', 'fanOutReview')).toMatchObject(expected);
    expect(new Set(project.calls('reviewer').map(({ cwd }) => cwd)).size).toBe(3);
  });

  test('pipeline: the last executor builds on the first, and gets the revision', async () => {
    const project = await open({ config: pair, turns: { bob: [adds('extra')], di: [{ say: 'Fine.' }, MENDS] } });
    const run = await project.run('-w', 'pipeline');
    expect(project.filesAt(run.commit)).toContain('src/extra.js');
    expect([run.status, project.calls('executor').map(({ name }) => name)]).toEqual(['verified', ['bob', 'di', 'di']]);
  });

  test('race: the verified lane wins over a wrong one, and a slow one is ended', async () => {
    const afterOthers = { ...MENDS, sh: 'until grep -q \'"name":"ann"\' "$OUTSIDE/calls.jsonl"; do sleep 0.1; done' };
    const turns = { ann: [HANGS], bob: [writes({ 'src/clamp.js': `//\n${BROKEN}` })], di: [afterOthers] };
    const project = await open({ turns, config: { roles: { executor: ['ann', 'bob', 'di'] } } });
    const run = await project.run('-w', 'race');
    expect([run.status, project.git('show', `${run.branch}:src/clamp.js`)]).toEqual([
      'verified',
      expect.stringContaining('Math.min'),
    ]);
    expect(findProcess(project.calls().find(({ name }) => name === 'ann').pid)).toBeUndefined();
    expect(await project.board()).toEqual([]);
  });

  test('a change after the tester and the reviewer sends the run through both again', async () => {
    const own = [
      'executor',
      'tester',
      'reviewer',
      { phase: 'docs', role: 'executor', agent: 'di', prompt: 'WRITE-DOCS' },
    ];
    const project = await open({ config: { workflows: { own } }, turns: { di: [adds('docs')] } });
    expect(phases(await project.run('-w', 'own'))).toBe('executor tester reviewer docs tester reviewer');
    expect(project.calls('executor')[1].prompt).toContain('WRITE-DOCS');
  });

  test.each([
    ['test -f src/clamp.js && touch report.txt', { status: 'verified' }],
    ['echo TOO-BIG; exit 3', { failure: { phase: 'audit', kind: 'check_failed' } }],
    ['echo >> src/clamp.js', { failure: { phase: 'audit', kind: 'wrote_files' } }],
  ])('a command phase that runs "%s"', async (run, expected) => {
    const workflows = { own: ['executor', 'tester', { phase: 'audit', run }, 'reviewer'] };
    expect(await (await open({ config: { workflows, limits: { revisions: 0 } } })).run('-w', 'own')).toMatchObject(
      expected,
    );
  });

  test('a person rejects, then approves', async () => {
    const config = { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] } };
    const project = await open({ config, turns: { executor: [MENDS, adds('more')] } });
    const { id, waitsFor } = await project.run('-w', 'own');
    expect([waitsFor, (await project.hive('reject', id, '--note', 'ADD-MORE')).code]).toEqual(['approval', 0]);
    expect((await project.hive('approve', id)).code).toBe(2);
    expect((await project.json('resume', id)).waitsFor).toBe('approval');
    expect(project.calls('executor')[1].prompt).toContain('ADD-MORE');
    await project.hive('approve', id);
    expect((await project.json('resume', id)).status).toBe('verified');
  });

  test.each([
    ['reviewer', { status: 'verified', proof: { testChanges: ['test/clamp.test.js'] } }],
    ['person', { status: 'waiting', waitsFor: 'approval' }],
    ['nobody', { status: 'failed', failure: { phase: 'tester', kind: 'tampering' } }],
  ])('with testChanges: %s', async (testChanges, expected) => {
    const turns = {
      executor: [writes({ 'test/clamp.test.js': TESTS.replace('10), 10)', '10), 50)') })],
      reviewer: [{ say: { ...APPROVES.say, approvedTestChanges: ['./test/clamp.test.js'] } }],
    };
    expect(await (await open({ turns, config: { testChanges, limits: { revisions: 0 } } })).run()).toMatchObject(
      expected,
    );
  });

  test('a late change that fails the tester goes back to its own author', async () => {
    const own = [
      'executor',
      'tester',
      'reviewer',
      { phase: 'polish', role: 'executor', agent: 'di', prompt: 'Polish.' },
    ];
    const turns = { di: [writes({ 'src/clamp.js': BROKEN.replace('n, low);', 'low, n);') }), MENDS] };
    const run = await (await open({ config: { workflows: { own } }, turns })).run('-w', 'own');
    expect([run.status, phases(run)]).toEqual(['verified', 'executor tester reviewer polish tester polish']);
  });

  test("of several agents' failures, a short rate limit is the one acted on", async () => {
    const turns = {
      bob: [{ diagnostic: { ...LIMITED.diagnostic, retryAfter: 0.05 } }, MENDS],
      di: [{ diagnostic: { kind: 'auth' } }],
    };
    expect((await (await open({ config: pair, turns })).run()).status).toBe('verified');
  });

  test.each([
    ['SIGINT', 130],
    ['hive cancel', 143],
  ])('%s cancels, keeps the work and files nothing', async (how, code) => {
    const project = await open({ turns: { reviewer: [HANGS] } });
    const { child, ended } = await project.startUntil('reviewer');
    if (how === 'SIGINT') child.kill('SIGINT');
    else expect((await project.hive('cancel', project.calls()[0].run)).code).toBe(0);
    expect(await ended).toMatchObject({
      code,
      json: { status: 'cancelled', branch: expect.stringMatching(/^hive\//) },
    });
    expect(findProcess(project.calls('reviewer')[0].pid)).toBeUndefined();
    expect([await project.board(), await project.json('diagnostics')]).toEqual([[], []]);
  });

  test.each([
    [{ stepTimeout: '1s' }, /did not finish within 1s/],
    [{ idleTimeout: '1s' }, /printed nothing for 1s/],
  ])('a hung agent is ended by %j', async (limits, message) => {
    const project = await open({ turns: { executor: [HANGS] }, config: { limits: { ...limits, retries: 0 } } });
    expect((await project.run()).failure).toEqual({
      phase: 'executor',
      kind: 'timeout',
      message: expect.stringMatching(message),
    });
  });

  test('a pause ends the step and leaves the run waiting, and it goes on from those files', async () => {
    const project = await open({});
    const { ended } = await startHalfDone(project);
    await interrupt(project);
    const { code, json: run } = await ended;
    expect([code, run.failure.message, findProcess(project.calls()[0].pid)]).toEqual([
      4,
      'Paused by the user.',
      undefined,
    ]);
    expect(project.filesAt(run.branch)).toContain('src/half.js');
    const resumed = await project.json('resume');
    expect([resumed.status, project.filesAt(resumed.commit)]).toEqual([
      'verified',
      expect.arrayContaining(['src/half.js']),
    ]);
    expect([await project.board(), await project.json('diagnostics')]).toEqual([[], []]);
  });

  test('a note that breaks into the executor keeps its files, and costs no retry or revision', async () => {
    const project = await open({ config: { limits: { retries: 0, revisions: 0 } } });
    const { ended } = await startHalfDone(project);
    await interrupt(project, 'USE-MIN');
    const { json: run } = await ended;
    expect([run.status, phases(run)]).toEqual(['verified', 'executor executor tester reviewer']);
    expect(project.filesAt(run.commit)).toContain('src/half.js');
    expect(project.calls('executor')[1].prompt).toContain('USE-MIN');
  });

  test('a note that breaks into a panel of reviewers goes to the executor next', async () => {
    const turns = { executor: [MENDS, adds('more')], ann: [HANGS, APPROVES], cy: [HANGS, APPROVES] };
    const project = await open({ turns, config: { roles: { reviewer: ['ann', 'cy'] }, limits: { revisions: 0 } } });
    const { ended } = project.start(['run', TASK, '-w', 'fanOutReview', '--json']);
    await eventually(() => expect(project.calls('reviewer')).toHaveLength(2));
    await interrupt(project, 'ADD-MORE');
    const { json: run } = await ended;
    expect(phases(run)).toMatch(/executor tester reviewer reviewer executor tester reviewer reviewer$/);
    expect([run.status, project.calls('executor')[1].prompt]).toEqual([
      'verified',
      expect.stringContaining('ADD-MORE'),
    ]);
  });

  test('attachments reach the agents of a run and of its follow-up byte for byte, and no commit', async () => {
    const bytes = Buffer.from([0x89, 0x50, 0, 0xff, 0x0d, 0x0a]);
    const keeps = (turn, copy) => ({ ...turn, sh: `cat .hive-attachments/* > "$OUTSIDE/${copy}"` });
    const executor = [keeps(MENDS, 'first'), keeps(adds('one'), 'second')];
    const project = await open({ turns: { executor, reviewer: [keeps(APPROVES, 'reviewed')] } });
    writeFileSync(join(project.outside, 'a.png'), bytes);
    writeFileSync(join(project.outside, 'b.log'), 'log');
    await project.run('--attach', join(project.outside, 'a.png'));
    const { commit } = await project.json('continue', 'Add one', '--attach', join(project.outside, 'b.log'));
    const both = Buffer.concat([bytes, Buffer.from('log')]);
    const copies = ['first', 'second', 'reviewed'].map((copy) => readFileSync(join(project.outside, copy)));
    expect(copies).toEqual([bytes, both, both]);
    expect(project.git('diff', '--name-only', project.base, commit)).toBe('src/clamp.js\nsrc/one.js');
  });

  test("a blocked executor goes on from its own edits with the user's note", async () => {
    const asks = { write: { 'begun.txt': '' }, say: { status: 'blocked', reason: 'Inclusive?' } };
    const project = await open({ turns: { executor: [asks, MENDS] } });
    expect(await project.run()).toMatchObject({ code: 4, failure: { kind: 'blocked', message: 'Inclusive?' } });
    expect(project.filesAt((await project.json('resume', '--note', 'YES-INCLUSIVE')).commit)).toContain('begun.txt');
    expect(project.calls('executor')[1].prompt).toMatch(/Inclusive\?.*YES-INCLUSIVE/);
  });
}
