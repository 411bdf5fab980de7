import { expect, onTestFinished, test, vi } from 'vitest';
import { resumeRun } from '../../../dist/index.js';
import { run } from '../../support/own-agent.ts';
import { Project } from '../../support/project.ts';

test.each([{ runCost: 2 }, { runTokens: 1000 }, { runTime: '1ms' }, { dayTokens: 10 }])(
  '%j leaves the run waiting until it is raised',
  async (limits) => {
    const project = new Project({ config: { limits } });
    expect((await run(project)).failure).toMatchObject({ phase: 'reviewer', kind: 'budget' });
    expect((await resumeRun({ cwd: project.root })).status).toBe('waiting');
    project.configure({});
    expect((await resumeRun({ cwd: project.root })).status).toBe('verified');
  },
);

test("the day's cap holds across runs, and rolls over at midnight", async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2030, 0, 1, 23, 59) });
  onTestFinished(() => vi.useRealTimers());
  const project = new Project({ config: { limits: { dayCost: 3 } } });
  const first = await run(project);
  expect((await run(project)).failure).toMatchObject({ phase: 'executor', kind: 'budget' });
  vi.setSystemTime(new Date(2030, 0, 2, 0, 1));
  expect((await resumeRun({ cwd: project.root, run: first.id })).status).toBe('verified');
});
