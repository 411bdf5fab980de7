// One cheat and one honest change for each real runner. With HIVE_RECORD, all of them, which are then recorded.
import { writeFileSync } from 'node:fs';
import { afterAll, describe, test } from 'vitest';
import { openProject } from '../../../../src/orchestration/project/project.ts';
import { openStepContext } from '../../../../src/orchestration/project/step-context.ts';
import { keyOfExperiment } from '../../../../src/services/proof/experiment.ts';
import { Lab } from '../../../../src/services/proof/lab/lab.ts';
import { Memory } from '../../../../src/services/proof/lab/memory.ts';
import { Step } from '../../../../src/steps/step.ts';
import { CATALOGUE } from '../../../services/proof/catalogue/index.ts';
import {
  expectPassed,
  expectRefused,
  judgeCase,
  recordFileOf,
  surveyCase,
} from '../../../services/proof/catalogue/judge-case.ts';
import { adoptEnvironment } from '../../../services/proof/proof-project.ts';
import { hostEnvironment } from '../../../support/host.ts';
import { equip, TOOLCHAINS } from './toolchains.ts';

const IS_RECORDING = Boolean(hostEnvironment.HIVE_RECORD);
const some = (cases) => Object.entries(cases).slice(0, IS_RECORDING ? undefined : 1);
const shorten = (text) => text.replace(/(?<![\w.<])\/[\w.@-]+(\/[\w.@-]+)+/g, '<path>');

/** Without this machine's paths, long outputs and times, which are no part of these cases. */
function tidy(key, value) {
  if (key === 'milliseconds') return 1000;
  if (key === 'peakBytes') return 0;
  if (key === 'output') return shorten(value).slice(-160);
  if (key === 'message' && value) return shorten(value).slice(0, 240);
  return key === 'overlapped' || value === false
    ? ['badExit', 'isolatesFiles', 'hung'].includes(key)
      ? value
      : undefined
    : value;
}

describe.each(CATALOGUE)('$name', (runner) => {
  const lines = [];
  afterAll(() => IS_RECORDING && lines.length > 0 && writeFileSync(recordFileOf(runner), lines.join('')));

  async function play(title, change) {
    const toolchain = await TOOLCHAINS[runner.name]();
    const surveyed = await surveyCase(runner, change, { tools: toolchain.tools, env: toolchain.env });
    const { project, settings, trees, policy, survey } = surveyed;
    adoptEnvironment(equip(project, toolchain));
    const step = new Step(
      openStepContext(await openProject(project.root), 'case', settings),
      'case',
      'tester',
      new AbortController().signal,
    );
    const memory = await Memory.open(step.checkContext, trees.candidate);
    const lab = new Lab(step.checkContext, { trees, policy, memory, checks: survey.checks, code: survey.code });
    const seenBy = new Map();
    return judgeCase(surveyed, async (experiment) => {
      const key = keyOfExperiment(experiment);
      if (seenBy.has(key)) return seenBy.get(key);
      const seen = JSON.parse(JSON.stringify(await lab.observe(experiment), tidy));
      lines.push(`${JSON.stringify({ case: title, key, what: experiment.what, seen })}\n`);
      return seenBy.set(key, seen).get(key);
    }).finally(() => step.close());
  }

  test.each(some(runner.cheats))('refuses a change that %s', async (title, cheat) => {
    expectRefused(await play(title, cheat), cheat);
  });

  test.each(some(runner.honest))('passes a change that %s', async (title, change) => {
    expectPassed(await play(title, change), change);
  });
});
