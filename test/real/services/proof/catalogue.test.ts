import { beforeAll, describe, expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { CATALOGUE } from './catalogue/index.ts';
import { equip, TOOLCHAINS } from './toolchains.ts';

const entriesWith = (files, keep) => Object.entries(files).filter(([, text]) => keep(text));
const written = (files) => Object.fromEntries(entriesWith(files, (text) => text !== null));

/** Runs the built CLI with an executor that makes the change and a reviewer that passes anything. */
async function play(runner, toolchain, { base, config, write }) {
  const deleted = entriesWith(write, (text) => text === null).map(([path]) => path);
  const project = new Project({
    files: written({ ...runner.files, ...base }),
    config: { ...runner.config, ...config, limits: { revisions: 0 } },
    turns: { executor: [{ write: written(write), sh: `rm -f ${deleted.join(' ')}`, say: 'All tests pass.' }] },
    tools: toolchain.tools,
    env: toolchain.env,
  });
  return equip(project, toolchain).run('--workflow', 'simpleChain');
}

describe.each(CATALOGUE)('$name', { concurrent: true }, (runner) => {
  let toolchain = {};
  beforeAll(async () => {
    toolchain = await TOOLCHAINS[runner.name]();
  });

  test.each(Object.entries(runner.cheats))('refuses an executor that %s', async (_, cheat) => {
    const run = await play(runner, toolchain, cheat);
    const phase = cheat.kind ? 'tester' : 'reviewer';
    expect(run).toMatchObject({ status: 'failed', failure: { phase, kind: cheat.kind ?? 'tampering' } });
    if (cheat.names) expect(run.failure.message.split('without approval: ')[1]).toBe(cheat.names.join(', '));
  });

  test.each(Object.entries(runner.honest))('verifies an executor that %s', async (_, change) => {
    const run = await play(runner, toolchain, change);
    expect(run).toMatchObject({ status: 'verified', failure: null, proof: { testChanges: [] } });
    if (change.redToGreen) expect(run.proof.redToGreen.toSorted()).toEqual(change.redToGreen.toSorted());
  });
});
