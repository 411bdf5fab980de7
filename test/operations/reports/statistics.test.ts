import { expect, onTestFinished, test, vi } from 'vitest';
import { sequence } from '../../../src/core/workflow.ts';
import { openProject } from '../../../src/operations/project.ts';
import { costIn } from '../../../src/operations/reports/cost.ts';
import { lastDays } from '../../../src/operations/reports/period.ts';
import { statisticsOf } from '../../../src/operations/reports/statistics.ts';
import { appendDiagnostic } from '../../../src/services/board/diagnostics.ts';
import { Project } from '../../support/project.ts';

const WORK = { base: 'a', commit: 'b' };

/** Stores a run whose steps are given as "phase agent kind", where no kind is a pass. */
function store({ runs, history }, id, status, steps, intent = 'coding') {
  runs.create({ id, title: id, intent, workflow: sequence('simpleChain', []), given: { work: WORK } });
  for (const [phase, agent, kind] of steps.map((step) => step.split(' '))) {
    const setback = { outcome: kind === 'rejected' ? 'rejected' : 'failed', kind };
    const outcome = kind ? setback : { outcome: 'passed', value: phase === 'executor' ? { work: WORK } : {} };
    history.record(id, {
      type: 'step.finished',
      key: `main/${phase}/1`,
      phase,
      action: phase === 'executor' ? 'build' : 'review',
      agent,
      outcome,
      ms: 1,
      usage: { cost: 1 },
    });
  }
  runs.finish({ ...runs.find(id), status });
}

test('a builder answers only for its own work', async () => {
  const sample = new Project();
  const project = await openProject(sample.root);
  store(project, 'asked', 'verified', ['executor bob blocked', 'executor bob', 'reviewer cy crash', 'reviewer cy']);
  store(project, 'outvoted', 'verified', [
    'executor di rate_limit',
    'executor bob',
    'reviewer cy rejected',
    'reviewer ann',
  ]);
  store(project, 'unjudged', 'failed', ['executor bob', 'reviewer cy crash']);
  store(project, 'question', 'failed', ['executor bob', 'reviewer cy rejected'], 'research');
  store(project, 'revised', 'verified', ['executor bob', 'reviewer cy rejected', 'executor bob', 'reviewer cy']);
  store(project, 'refused', 'failed', ['executor di', 'reviewer cy rejected']);
  const log = (entry) => appendDiagnostic(project.diagnosticsFile, { error: 'Why.', ...entry });
  log({ run_id: 'asked', phase: 'executor', agent: 'bob', kind: 'blocked' });
  log({ run_id: 'unjudged', phase: 'reviewer', agent: 'cy', kind: 'crash' });
  log({ run_id: 'refused', phase: 'reviewer', kind: 'rejected' });

  expect(statisticsOf(project, lastDays(1))).toMatchObject({
    agents: [
      { agent: 'bob', runs: 3, verifiedAtFirstAttempt: 2 },
      { agent: 'di', runs: 1, verifiedAtFirstAttempt: 0 },
    ],
    failuresByAgent: [
      { agent: 'cy', kind: 'crash' },
      { agent: 'di', kind: 'rejected' },
    ],
  });
  expect((await sample.hive('diagnostics')).stdout).toMatch(/reviewer +cy +crash.*\n.*reviewer +di +rejected/);
});

test("days begin at the reader's midnight", async () => {
  const project = await openProject(new Project().root);
  onTestFinished(() => vi.useRealTimers());
  for (const [id, time] of Object.entries({ early: '2031-03-09T18:10Z', late: '2031-03-09T18:20Z' })) {
    vi.setSystemTime(time);
    store(project, id, 'verified', ['executor bob']);
  }
  const daysIn = (zone, days) => costIn(project, lastDays(days, zone)).day.map(({ name, cost }) => `${name} ${cost}`);
  expect(daysIn('Asia/Kathmandu', 2)).toEqual(['2031-03-10 1', '2031-03-09 1']);
  expect(daysIn('Asia/Kathmandu', 1)).toEqual(['2031-03-10 1']);
  expect(daysIn('America/Los_Angeles', 1)).toEqual(['2031-03-09 2']);
  // The clocks there were put forward earlier that day.
  expect(lastDays(1, 'America/Los_Angeles').since).toBe(Date.parse('2031-03-09T08:00Z'));
});
