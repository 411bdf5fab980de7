import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import * as hive from '../../dist/index.js';
import { appendDiagnostic, countDiagnostics, runPhases, runTask } from '../../dist/index.js';
import { run } from '../support/own-agent.ts';
import { Project } from '../support/project.ts';
import { MENDED, TASK } from '../support/samples.ts';

test("a program's own agent takes a role, and its events and cost are seen", async () => {
  const events = [];
  const result = await run(new Project(), { onEvent: (event) => events.push(event) });
  expect(result).toMatchObject({
    status: 'verified',
    spend: { calls: 2, cost: 3, tokens: 1000, callsOfUnknownCost: 1 },
  });
  expect(events.filter(({ type }) => type === 'step.finished').map(({ phase }) => phase)).toEqual([
    'executor',
    'tester',
    'reviewer',
  ]);
});

test('a program finishes a job without the CLI', async () => {
  const project = new Project({ config: { checks: { test: 'true' } } });
  const cwd = project.root;
  const { id: run } = await runTask({ cwd, task: TASK, plan: true });
  expect((await hive.rejectRun({ cwd, run, note: 'Vague.', resume: true })).waitsFor).toBe('approval');
  expect((await hive.approveRun({ cwd, run, plan: '1. Mine', resume: true })).plan.steps).toEqual(['Mine']);
  expect((await hive.cancelRun({ cwd, run })).status).toBe('verified');
  expect(await hive.listRuns({ cwd, status: 'verified' })).toMatchObject([{ id: run }]);
  expect((await hive.showRun({ cwd })).receipt.run).toBe(run);
  expect((await hive.getDiff({ cwd })).diff).toContain('Math.min');
  expect(await hive.getLogs({ cwd, phase: 'planner' })).toHaveLength(2);
  expect([(await hive.applyRun({ cwd, run })).applied, project.read('src/clamp.js')]).toEqual([true, MENDED]);
  await expect(hive.runLoop({ cwd, jobs: 0 })).rejects.toThrow(hive.UsageError);
});

test.each([
  ['throws', () => Promise.reject(new Error('TROUBLE')), 'crash'],
  ['returns an error', () => new Error('TROUBLE'), 'crash'],
  [
    'appends to its own diagnostics',
    ({ diagnostics }) => appendDiagnostic(diagnostics, { error: 'TROUBLE' }),
    'diagnostic',
  ],
  ['appends to the log', (_, log) => appendDiagnostic(log, { error: 'TROUBLE' }), 'diagnostic'],
])('an own phase that %s fails the pipeline and files a task', async (_, scout, kind) => {
  const diagnosticsFile = join(mkdtempSync(join(tmpdir(), 'own-')), 'log.jsonl');
  const board = { createTask: vi.fn(() => ({ id: '7' })), commentTask: vi.fn() };
  const [pm, builder] = [vi.fn(), vi.fn()];
  const phases = Object.entries({ pm, scout: (context) => scout(context, diagnosticsFile), builder }).map(
    ([name, work]) => ({ name, run: work }),
  );
  expect(countDiagnostics(diagnosticsFile)).toBe(0);

  const failure = { phase: 'scout', kind, message: 'TROUBLE' };
  expect(await runPhases({ phases, board, diagnosticsFile })).toEqual({ status: 'failed', failure, fixTask: '7' });
  expect(board.createTask.mock.calls).toMatchObject([[{ title: 'Fix: scout phase failed', priority: 'high' }]]);
  expect([pm.mock.calls.length, builder.mock.calls.length, countDiagnostics(diagnosticsFile)]).toEqual([1, 0, 1]);

  await runPhases({ phases, board: { ...board, findTask: () => ({ id: '7' }) }, diagnosticsFile });
  expect([board.createTask.mock.calls.length, board.commentTask.mock.calls[0][0]]).toEqual([1, '7']);
  const broken = { ...board, createTask: () => Promise.reject(new Error('offline')) };
  expect(await runPhases({ phases, board: broken, diagnosticsFile })).toMatchObject({ failure, boardError: 'offline' });
  expect(await runPhases({ phases: [phases[0]], board, diagnosticsFile })).toEqual({ status: 'completed' });
});
