import { expect, test } from 'vitest';
import { findProcess } from '../../../src/process/table.ts';
import { Project } from '../../support/project.ts';
import { APPROVES, adds, BROKEN, CRASHES, HANGS, MENDS, sendsBack, TESTS, writes } from '../../support/samples.ts';

const LIMITED = { diagnostic: { kind: 'rate_limit', error: 'slow down' } };
const pair = { roles: { executor: ['bob', 'di'] } };
const phases = ({ steps }) => steps.map(({ phase }) => phase).join(' ');

test('the next agent starts from the same tree, and a limited one is passed over by the next process', async () => {
  const project = new Project({ config: pair, turns: { bob: [{ ...LIMITED, write: { 'half.txt': '' } }] } });
  expect(project.filesAt((await project.run()).commit)).not.toContain('half.txt');
  expect((await project.run()).status).toBe('verified');
  expect(project.calls('executor').map(({ name }) => name)).toEqual(['bob', 'di', 'di']);
});

test('a short rate limit is waited out, and a long one leaves the run waiting until it is resumed', async () => {
  const short = { diagnostic: { ...LIMITED.diagnostic, retryAfter: 0.05 } };
  const project = new Project({ turns: { executor: [short, LIMITED, MENDS] } });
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
  ['an edit is outvoted by nobody', { ann: [{ ...APPROVES, write: { x: '' } }] }, { failure: { kind: 'wrote_files' } }],
])('fanOutReview: %s', async (_, turns, expected) => {
  const project = new Project({
    turns,
    config: { roles: { reviewer: ['ann', 'cy', 'di'] }, limits: { revisions: 0, retries: 0 } },
  });
  expect(await project.run('-w', 'fanOutReview')).toMatchObject(expected);
  expect(new Set(project.calls('reviewer').map(({ cwd }) => cwd)).size).toBe(3);
});

test('pipeline: the last executor builds on the first, and gets the revision', async () => {
  const project = new Project({ config: pair, turns: { bob: [adds('extra')], di: [{ say: 'Fine.' }, MENDS] } });
  const run = await project.run('-w', 'pipeline');
  expect(project.filesAt(run.commit)).toContain('src/extra.js');
  expect([run.status, project.calls('executor').map(({ name }) => name)]).toEqual(['verified', ['bob', 'di', 'di']]);
});

test('race: the verified lane wins over a wrong one, and a slow one is ended', async () => {
  const afterOthers = { ...MENDS, sh: 'until grep -q \'"name":"ann"\' "$OUTSIDE/calls.jsonl"; do sleep 0.1; done' };
  const turns = { ann: [HANGS], bob: [writes({ 'src/clamp.js': `//\n${BROKEN}` })], di: [afterOthers] };
  const project = new Project({ turns, config: { roles: { executor: ['ann', 'bob', 'di'] } } });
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
  const project = new Project({ config: { workflows: { own } }, turns: { di: [adds('docs')] } });
  expect(phases(await project.run('-w', 'own'))).toBe('executor tester reviewer docs tester reviewer');
  expect(project.calls('executor')[1].prompt).toContain('WRITE-DOCS');
});

test.each([
  ['test -f src/clamp.js && touch report.txt', { status: 'verified' }],
  ['echo TOO-BIG; exit 3', { failure: { phase: 'audit', kind: 'check_failed' } }],
  ['echo >> src/clamp.js', { failure: { phase: 'audit', kind: 'wrote_files' } }],
])('a command phase that runs "%s"', async (run, expected) => {
  const workflows = { own: ['executor', 'tester', { phase: 'audit', run }, 'reviewer'] };
  expect(await new Project({ config: { workflows, limits: { revisions: 0 } } }).run('-w', 'own')).toMatchObject(
    expected,
  );
});

test('a person rejects, then approves', async () => {
  const config = { workflows: { own: ['executor', 'tester', 'reviewer', 'approval'] } };
  const project = new Project({ config, turns: { executor: [MENDS, adds('more')] } });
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
  expect(await new Project({ turns, config: { testChanges, limits: { revisions: 0 } } }).run()).toMatchObject(expected);
});

test('a late change that fails the tester goes back to its own author', async () => {
  const own = ['executor', 'tester', 'reviewer', { phase: 'polish', role: 'executor', agent: 'di', prompt: 'Polish.' }];
  const turns = { di: [writes({ 'src/clamp.js': `//\n${BROKEN}` }), MENDS] };
  const run = await new Project({ config: { workflows: { own } }, turns }).run('-w', 'own');
  expect([run.status, phases(run)]).toEqual(['verified', 'executor tester reviewer polish tester polish']);
});

test("of several agents' failures, a short rate limit is the one acted on", async () => {
  const turns = {
    bob: [{ diagnostic: { ...LIMITED.diagnostic, retryAfter: 0.05 } }, MENDS],
    di: [{ diagnostic: { kind: 'auth' } }],
  };
  expect((await new Project({ config: pair, turns }).run()).status).toBe('verified');
});
