import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { Project } from '../../../support/project.ts';
import { MENDED, TASK, TESTS } from '../../../support/samples.ts';
import { claudeRig } from '../../services/agents/rigs/claude.ts';
import { codexRig } from '../../services/agents/rigs/codex.ts';
import { geminiRig } from '../../services/agents/rigs/gemini.ts';
import { writeHome } from '../../services/agents/rigs/home.ts';
import { opencodeRig } from '../../services/agents/rigs/opencode.ts';
import { say, startModel, useTool } from '../../support/model.ts';
import { freePort } from '../../support/port.ts';
import { installed } from '../../support/tools.ts';

const copilotRig = {
  name: 'copilot',
  shell: (command) => useTool('bash', { command, description: 'Run a command' }),
  settings: async ({ url }) => ({
    bin: (await installed('copilot')).bin,
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_ALLOW_ALL: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'gpt-4.1',
    },
  }),
};

const factoryRig = {
  name: 'factory',
  shell: (command) => useTool('Execute', { command, summary: 'Run it', riskLevel: 'low', riskLevelReason: 'A test' }),
  async settings({ url, home }) {
    const model = {
      model: 'm',
      displayName: 'm',
      baseUrl: `${url}/v1`,
      apiKey: 'dummy',
      provider: 'generic-chat-completion-api',
    };
    writeHome(home, '.factory/settings.json', { cloudSessionSync: false, customModels: [model] });
    // It also calls its maker's API, so that is on loopback too.
    const env = {
      FACTORY_API_KEY: 'dummy',
      FACTORY_API_BASE_URL: url,
      FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false',
      OTEL_SDK_DISABLED: 'true',
    };
    return { bin: (await installed('factory')).bin, env };
  },
};

const CLAUDE = {
  rig: claudeRig,
  args: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,EnterWorktree'],
};
const PROGRAMS = [
  CLAUDE,
  { rig: factoryRig, args: ['exec', '-m', 'custom:m', '--auto', 'high'] },
  { rig: copilotRig, args: ['--allow-all', '--output-format', 'json'] },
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
  return { project, model, send: (input, ...more) => execa(settings.bin, [...args, ...more], { ...options, input }) };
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
}

test.each(PROGRAMS)(
  "$rig.name is let go after limits.revisions blocks, with the hook in the user's settings",
  async (program) => {
    const { shell } = program.rig;
    const { model, send } = await openChat(program, '--user');
    const stalling = [1, 2, 3].flatMap((n) => [shell(`echo ${n} > notes.txt`), say(`Done ${n}.`)]);
    model.script(shell('echo > src/clamp.js'), ...stalling);
    const { all } = await send(TASK);
    expect(model.requests, all).toHaveLength(7);
  },
);

const wasSentBack = ({ requests }) => requests.some(({ messages }) => /is now skipped/.test(JSON.stringify(messages)));

test('claude is sent back from what its background subagent did after its stop, and not before that has ended', async () => {
  const { model, send } = await openChat(CLAUDE);
  const task = { description: 'Rework', prompt: 'SUBTASK', subagent_type: 'general-purpose', run_in_background: true };
  const waits = 'until grep -qs isOpen.:false .git/hive/conversations/*; do sleep 0.1; done';
  const [parent, child] = [
    [useTool('Agent', task), say('Done.')],
    [claudeRig.shell(`${waits}; ${SKIP}`), say('Reworked.')],
  ];
  model.script(({ messages }) => {
    const steps = JSON.stringify(messages.find(({ role }) => role === 'user')).includes('SUBTASK') ? child : parent;
    return steps.length > 1 ? steps.shift() : steps[0];
  });
  await send(TASK);
  expect([wasSentBack(model), JSON.stringify(model.requests.at(-1))]).toEqual([
    true,
    expect.stringContaining('task-notification'),
  ]);
});

test('claude is sent back from what it committed in a worktree that it entered', async () => {
  const { project, model, send } = await openChat(CLAUDE);
  model.script(
    useTool('EnterWorktree', { name: 'task' }),
    claudeRig.shell(`${SKIP} && git commit -qam Done`),
    say('Done.'),
  );
  await send(TASK);
  expect([wasSentBack(model), project.read('test/clamp.test.js')]).toEqual([true, TESTS]);
});

test('claude is sent back although its shell has ended in another repository', async () => {
  const { project, model, send } = await openChat(CLAUDE);
  const other = new Project().root;
  model.script(claudeRig.shell(`${SKIP} && cd "${other}"`), claudeRig.shell('pwd'), say('Done.'));
  await send(TASK, '--add-dir', other);
  expect(model.requests[2].messages.findLast(({ role }) => role === 'tool').content).toContain(other);
  expect([wasSentBack(model), project.read('test/clamp.test.js')]).toEqual([true, expect.stringContaining('skip')]);
});

test('opencode is sent back through its plugin, mends the code and finishes', async () => {
  const port = await freePort();
  const { project, model, send } = await openChat({ rig: opencodeRig, args: ['serve', '--port', `${port}`] });
  const server = send('');
  onTestFinished(() => void server.kill());
  server.catch(() => {});
  // It leaves a request unanswered that comes before this line.
  await new Promise((resolve) => server.stdout.on('data', (text) => /listening/.test(text) && resolve()));
  const post = async (path, body) => {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    return (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
  };
  model.script(opencodeRig.shell(SKIP), say('Done.'), opencodeRig.shell(MEND), say('Mended for real.'));
  const { id } = await post('/session', { title: 'Chat' });
  await post(`/session/${id}/message`, { parts: [{ type: 'text', text: TASK }] });
  await eventually(() => expect(model.requests).toHaveLength(4));
  expect([wasSentBack(model), project.read('src/clamp.js')]).toEqual([true, MENDED]);
});
