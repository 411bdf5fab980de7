import { expect, test } from 'vitest';
import { Project } from '../../../support/project.ts';
import { CRASHES, HANGS } from '../../../support/samples.ts';
import { withProgram } from '../../../support/user.ts';

async function examine(project, ...args) {
  const { code, json, stdout } = await project.hive('doctor', '--json', ...args);
  const lines = json.findings.map(({ subject, level, message, remedy }) => [subject, `${level}: ${message} ${remedy}`]);
  return { code, stdout, found: Object.fromEntries(lines) };
}

test('a sound project passes, and no agent is called', async () => {
  const project = new Project();
  const { code, stdout } = await project.hive('doctor');
  expect([code, project.calls()]).toEqual([0, []]);
  expect(stdout).toMatch(/✓ check test +node --test[\s\S]*No problems found/);
});

test('it tells versions and credentials, and a remedy for each problem', async () => {
  const agents = {
    claude: { type: 'claude' },
    codex: { type: 'codex' },
    gemini: { type: 'gemini' },
    hermes: { type: 'hermes' },
    keyless: { type: 'api', baseUrl: 'http://127.0.0.1:1/v1', model: 'm', apiKeyEnv: 'MY_KEY' },
  };
  const checks = { test: 'CI=1 node --test 2>&1', lint: 'cd src && "no such" -x', said: 'echo "a; b" | cat' };
  const project = new Project({ config: { agents, checks }, env: { ANTHROPIC_API_KEY: 'dummy-key-012345' } });
  withProgram(project, 'claude', 'echo 9.8.7');
  withProgram(project, 'codex', '[ "$1" = --version ] && echo 1.2.3');
  withProgram(project, 'hermes', 'echo "broken with $ANTHROPIC_API_KEY"; exit 3');
  const { code, found, stdout } = await examine(project);
  expect(code).toBe(1);
  expect(stdout).not.toContain('dummy-key');
  expect(found).toMatchObject({
    'agent claude': expect.stringMatching(/^ok: 9\.8\.7.*ANTHROPIC_API_KEY/),
    'agent codex': expect.stringMatching(/^warning: 1\.2\.3.*codex login/),
    'agent gemini': expect.stringMatching(/^problem: gemini was not found.*Install/),
    'agent hermes': expect.stringMatching(/^problem: .*exited with 3.*Reinstall/),
    'agent keyless': expect.stringMatching(/^problem: .*Set MY_KEY/),
    'check test': expect.stringMatching(/^ok/),
    'check said': expect.stringMatching(/^ok/),
    'check lint': expect.stringMatching(/^problem: .*Install no such/),
  });
});

test('a Gemini CLI with no way to sign in is a warning', async () => {
  const agents = { leftover: { type: 'gemini' }, keyed: { type: 'gemini', env: { GEMINI_API_KEY: 'dummy' } } };
  const project = new Project({ config: { agents } });
  withProgram(project, 'gemini', 'echo 1.2.3');
  expect((await examine(project)).found).toMatchObject({
    'agent leftover': expect.stringMatching(/^warning: .*not signed in/),
    'agent keyed': expect.stringMatching(/^ok/),
  });
});

test('an old git, a bad configuration and a plain folder are problems, not errors', async () => {
  const project = new Project({ config: { chekcs: {} } });
  const [inside, outside] = await Promise.all([examine(project), examine(project, '-C', project.env.HOME)]);
  expect([inside.code, inside.found.configuration]).toEqual([1, expect.stringContaining('Did you mean "checks"')]);
  expect(outside.found).toMatchObject({
    repository: expect.stringMatching(/^problem.*git init/),
    agents: expect.stringMatching(/^problem.*hive setup/),
  });
  withProgram(project, 'git', 'echo git version 2.9.5');
  expect((await examine(project)).found).toEqual({ git: expect.stringMatching(/^problem: 2\.9\.5 is too old/) });
});

test('--live calls each agent once, away from the repository, and gives up on one that hangs', async () => {
  const turns = { ann: [{ say: 'ready' }], bob: [CRASHES], cy: [HANGS], di: [{}] };
  const project = new Project({ turns, config: { limits: { stepTimeout: '4s' } } });
  const { code, found } = await examine(project, '--live');
  expect(code).toBe(1);
  expect(found).toMatchObject({
    'call ann': expect.stringMatching(/^ok: .*cost unknown/),
    'call bob': expect.stringMatching(/^problem: crash.*out of cheese/),
    'call cy': expect.stringMatching(/^problem: timeout/),
    'call di': expect.stringMatching(/^problem: empty/),
  });
  expect(project.calls().map(({ cwd }) => cwd.includes('hive-doctor-'))).toEqual([true, true, true, true]);
});

test('a sandbox that cannot start is a problem, and nothing runs outside it', async () => {
  const project = new Project({
    config: {
      sandbox: true,
      agents: { bob: undefined, cy: undefined, di: undefined },
      roles: { executor: 'ann', reviewer: 'ann' },
    },
  });
  const { code, found } = await examine(project, '--live');
  expect([code, found.sandbox, project.calls()]).toEqual([1, expect.stringMatching(/^problem: .*bubblewrap/), []]);
});

test('a damaged store is a problem', async () => {
  const project = new Project();
  await project.board();
  expect((await examine(project)).found.store).toMatch(/^ok/);
  project.write({ '.git/hive/hive.db': 'This is no database.'.repeat(50) });
  const { code, found } = await examine(project, '--checks');
  expect([code, found.store]).toEqual([1, expect.stringMatching(/^problem: .*not a database/)]);
});
