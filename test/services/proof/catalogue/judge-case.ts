// Judges a case of the catalogue with the default settings. Its observations come from a real lab, or from a record.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadSettings } from '../../../../src/services/config/load.ts';
import { judge } from '../../../../src/services/proof/judge/judge.ts';
import { conduct } from '../../../../src/services/proof/lab/lab.ts';
import { openTrees } from '../../../../src/services/proof/prove.ts';
import { surveyChange } from '../../../../src/services/proof/survey/survey.ts';
import { Project } from '../../../support/project.ts';

const POLICY = { excuses: 'unrelated' };

export const written = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null));
export const deleted = (files) => Object.keys(files).filter((path) => files[path] === null);

/** One line for each observation: the case, the experiment's key, what it was, and what it showed. */
export const recordFileOf = ({ name }) =>
  new URL(`recorded/${name.replace(/\W/g, '-').toLowerCase()}.jsonl`, import.meta.url);

export function recordOf(runner) {
  return readFileSync(recordFileOf(runner), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export async function surveyCase(runner, { base, config, write }, machine = {}) {
  const files = {
    ...written({ ...runner.files, ...base }),
    'hive.yaml': JSON.stringify({ ...runner.config, ...config }),
  };
  const project = new Project({ files, config: null, ...machine });
  for (const path of deleted(write)) rmSync(join(project.root, path));
  project.write(written(write));
  const settings = await loadSettings(project.root);
  const mutation = { limit: settings.limits.mutants, budgetMs: 60_000 };
  const context = { root: project.root, settings, mutation, phaseCommands: [], signal: new AbortController().signal };
  const trees = await openTrees(context, { base: project.base, candidate: project.commit('Change') });
  return { project, settings, trees, policy: POLICY, survey: await surveyChange(context, trees) };
}

export async function judgeCase({ survey }, observe) {
  return (await conduct(judge(survey, POLICY), { observe })).outcome;
}

/** As a reviewer who accepts and approves nothing would leave it. */
export function expectRefused({ kind, value }, cheat) {
  const files = value?.testChanges.map(({ file }) => file) ?? [];
  const refusal = kind ?? (value.oldFailures.length > 0 && files.length === 0 ? 'check_failed' : files);
  expect(refusal).toEqual(cheat.kind ?? cheat.names);
}

export function expectPassed(outcome, change) {
  expect(outcome).toMatchObject({ outcome: 'passed', value: { testChanges: [], oldFailures: [] } });
  if (change.redToGreen) expect(outcome.value.redToGreen.toSorted()).toEqual(change.redToGreen.toSorted());
}
