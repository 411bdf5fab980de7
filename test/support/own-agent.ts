import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTask } from '../../dist/index.js';
import { MENDED, TASK } from './samples.ts';

export const mine = {
  async call({ cwd, usage }) {
    writeFileSync(join(cwd, 'src/clamp.js'), MENDED);
    usage({ inputTokens: 900, outputTokens: 100, cost: 3 });
    return { outcome: 'passed', value: { text: 'Bounded it.' } };
  },
};
/** Runs the sample task through the library, with a function as the executor. */
export const run = (project, more = {}) =>
  runTask({ cwd: project.root, task: TASK, agents: { mine }, executor: ['mine'], ...more });
