import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Project } from '../support/project.ts';
import { MENDED } from '../support/samples.ts';
import { equip, fromNpm } from './services/proof/toolchains.ts';

const tools = ['bwrap', 'socat', 'rg', 'which'];
const escapes = (name) => `(echo x > "$HOME/${name}" || true)`;

function sandboxed(options) {
  const agent = (script) => ({ type: 'command', command: ['sh', '-c', script] });
  const agents = {
    bob: agent(`${escapes('agent')}; echo '${MENDED}' > src/clamp.js; echo x > "$HOME/allowed/agent"; echo Done`),
    cy: agent(`echo '{"verdict": "pass", "score": 90}'`),
  };
  const project = new Project({
    config: { agents, checks: { test: `${escapes('check')} && node --test` }, ...options.config },
    tools: options.tools,
  });
  project.write({ '../home/allowed/.keep': '' });
  return {
    project,
    wrote: () => ['agent', 'check', 'allowed/agent'].filter((name) => existsSync(`${project.env.HOME}/${name}`)),
  };
}

test('an agent and a check write only where they may, and the proof still sees the tests', async () => {
  const { project, wrote } = sandboxed({ tools, config: { sandbox: { write: ['~/allowed'] } } });
  const run = await project.run();
  expect(run).toMatchObject({
    status: 'verified',
    proof: { redToGreen: [expect.stringContaining('lowers high values')] },
  });
  expect([wrote(), project.git('diff', '--name-only', 'HEAD', run.commit)]).toEqual([
    ['allowed/agent'],
    'src/clamp.js',
  ]);
});

test('without the sandbox the same commands write anywhere', async () => {
  const { project, wrote } = sandboxed({ tools });
  await project.run();
  expect(wrote()).toEqual(['agent', 'check', 'allowed/agent']);
});

test('where the sandbox cannot start, nothing runs', async () => {
  const { project, wrote } = sandboxed({ tools: [], config: { sandbox: true } });
  expect((await project.run()).failure).toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('bubblewrap'),
  });
  expect(wrote()).toEqual([]);
});

test('tools that open sockets or read every file work, and a socket outside stays out of reach', async () => {
  const files = {
    'typed.ts': 'const one: number = 1;\n',
    'shared.py': 'import multiprocessing\nif __name__ == "__main__":\n    multiprocessing.Manager().dict()\n',
    'reach.cjs': 'require("net").connect(process.argv[2], process.exit);\n',
    '.prettierignore': 'hive.yaml\n',
  };
  const reach = 'node reach.cjs "$HOME/s"';
  const test = `tsx typed.ts && python3 shared.py && prettier --check . && ! ${reach} && ! touch .git/hooks/x && ! touch .git/config`;
  const project = new Project({ files, config: { sandbox: true, checks: { test } }, tools: [...tools, 'python3'] });
  equip(project, await fromNpm('tsx@4.23.16', 'prettier@3.10.3'));
  const server = createServer().listen(`${project.env.HOME}/s`);
  onTestFinished(() => server.close());
  await execa({ cwd: project.root, env: project.env, shell: true })(reach);
  project.write({ 'typed.ts': 'const two: number = 2;\n' });
  expect(await project.json('check')).toMatchObject({ status: 'checked', failure: null });
});
