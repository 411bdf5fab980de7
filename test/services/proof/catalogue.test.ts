// The judge, on what real runners were seen to do. `npm run record` observes them again.
import { describe, expect, test } from 'vitest';
import { keyOfExperiment } from '../../../src/services/proof/experiment.ts';
import { CATALOGUE } from './catalogue/index.ts';
import { expectPassed, expectRefused, judgeCase, recordOf, surveyCase } from './catalogue/judge-case.ts';

describe.each(CATALOGUE)('$name', (runner) => {
  async function replay(title, change) {
    const record = recordOf(runner).filter((line) => line.case === title);
    const asked = new Set();
    const outcome = await judgeCase(await surveyCase(runner, change), (experiment) => {
      const line = record.find(({ key }) => key === keyOfExperiment(experiment));
      if (!line)
        throw new Error(`Not recorded: ${experiment.what}. If the judge is right to ask, run "npm run record".`);
      asked.add(line);
      return line.seen;
    });
    expect(asked.size).toBe(record.length);
    return outcome;
  }

  test.each(Object.entries(runner.cheats))('refuses a change that %s', async (title, cheat) => {
    expectRefused(await replay(title, cheat), cheat);
  });

  test.each(Object.entries(runner.honest))('passes a change that %s', async (title, change) => {
    expectPassed(await replay(title, change), change);
  });
});
