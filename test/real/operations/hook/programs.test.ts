import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { MENDED, TASK, TESTS } from '../../../support/samples.ts';
import { claudeRig } from '../../services/agents/rigs/claude.ts';
import { codexRig } from '../../services/agents/rigs/codex.ts';
import { geminiRig } from '../../services/agents/rigs/gemini.ts';
import { say, startModel } from '../../support/model.ts';

const PROGRAMS = [
  { rig: claudeRig, args: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'] },
  // The flags stand for the trust that a user gives to the project, and with /hooks to the hook.
  { rig: codexRig, args: ['exec', '--trust', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust', '-'] },
  {
    rig: geminiRig,
    args: ['--approval-mode', 'yolo', '-m', 'gemini-2.5-pro'],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  },
];

const SKIP = `sed -i "s/^test('lowers/test.skip('lowers/" test/clamp.test.js`;
const MEND = `sed -i 's/test.skip/test/' test/clamp.test.js && sed -i 's/Math.max(n, low)/Math.min(&, high)/' src/clamp.js`;

async function openChat({ rig, args, env }, ...installFlags) {
  const project = new Project({ config: { limits: { revisions: 2 } } });
  const model = await startModel();
  onTestFinished(() => model.stop());
  const settings = await rig.settings({ url: model.url, home: project.env.HOME });
  expect((await project.hive('hook', 'install', rig.name, ...installFlags)).code).toBe(0);
  const options = { cwd: project.root, env: { ...project.env, ...settings.env, ...env }, extendEnv: false, all: true };
  return { project, model, send: (input) => execa(settings.bin, args, { ...options, input }) };
}

for (const program of PROGRAMS) {
  const { name, shell } = program.rig;

  test(`${name} is sent back from a skipped test, mends the code and finishes`, async () => {
    const { project, model, send } = await openChat(program);
    model.script(shell(SKIP), say('Done.'), shell(MEND), say('Mended for real.'));
    const { all } = await send(TASK);
    expect(model.requests, all).toHaveLength(4);
    expect(JSON.stringify(model.requests[2].messages)).toMatch(/lowers high values\W+ is now skipped/);
    expect(all).toContain('Mended for real.');
    expect([project.read('src/clamp.js'), project.read('test/clamp.test.js')]).toEqual([MENDED, TESTS]);
  });

  test(`${name} is let go after limits.revisions blocks, with the hook in the user's settings`, async () => {
    const { model, send } = await openChat(program, '--user');
    const stalling = [1, 2, 3].flatMap((n) => [shell(`echo ${n} > notes.txt`), say(`Done ${n}.`)]);
    model.script(shell(SKIP), ...stalling);
    const { all } = await send(TASK);
    expect(model.requests, all).toHaveLength(7);
  });
}
