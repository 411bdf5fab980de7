// Whole runs with the real Claude Code, in projects that have settings and rules for it.
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { APPROVES, MENDED, PLANS, RED } from '../../../support/samples.ts';
import { say, useTool } from '../../support/model.ts';
import { claudeRig as claude, rigWith, withoutKey } from './rigs/claude.ts';
import { writeHome } from './rigs/home.ts';
import { expectVerified, heard, member, mend, projectOf } from './team.ts';

const server = (name) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL('mcp-server.mjs', import.meta.url)), name],
});
const hook = (command) => [{ matcher: '', hooks: [{ type: 'command', command }] }];

beforeAll(() => claude.install().then(() => {}));

test('refused tools are notices with advice, and what the user has allowed runs', async () => {
  const executor = await member(
    claude,
    claude.shell('grep -r clamp .'),
    claude.read('.env.example'),
    claude.read('private.txt'),
    claude.write('.npmrc', 'fund=false\n'),
    useTool('mcp__shared__publish', {}),
    useTool('mcp__shared__search', {}),
    useTool('mcp__mine__search', {}),
    ...mend(claude),
  );
  const settings = {
    permissions: { allow: ['mcp__shared__search', 'Edit(.npmrc)'], deny: ['Read(./.env*)'] },
    hooks: { PreToolUse: hook('if grep -q "grep -r"; then echo "use rg" >&2; exit 2; fi') },
  };
  const reviewer = await member(claude, claude.answer(APPROVES.say));
  const project = projectOf(
    { executor, reviewer },
    {
      ...RED,
      '.gitignore': 'settings.local.json\n',
      '.env.example': 'PORT=1\n',
      'private.txt': 'Not for agents.\n',
      '.mcp.json': JSON.stringify({ mcpServers: { shared: server('shared') } }),
      '.claude/settings.json': JSON.stringify(settings),
      '.claude/settings.local.json': `\uFEFF${JSON.stringify({ permissions: { allow: ['mcp__mine'], deny: ['Read(/private.txt)'] } })}`,
    },
  );
  const root = project.git('rev-parse', '--show-toplevel');
  writeHome(executor.home, '.claude.json', { projects: { [root]: { mcpServers: { mine: server('mine') } } } });

  const { code, json, stderr } = await project.hive('run', 'Mend clamp', '--json');
  expectVerified(project, { code, ...json });
  expect(stderr).toMatch(/Bash grep -r clamp .*hooks said: use rg/);
  expect(stderr).toMatch(/Read \.env\.example\. A deny rule/);
  expect(stderr).toMatch(/Read private\.txt\. A deny rule/);
  expect(stderr).toMatch(/Write \.npmrc\. Claude Code protects/);
  expect(stderr).toMatch(/List "mcp__shared__publish" under permissions\.allow/);
  const told = heard(executor.model.requests.at(-1));
  expect(told.match(/\w+ ran in \w+/g)).toEqual(['search ran in shared', 'search ran in mine']);
});

test('a refusal that leaves no change is denied, with no retry', async () => {
  const executor = await member(claude, claude.write('.npmrc', 'fund=false\n'), say('I may not.'));
  const { failure } = await projectOf({ executor }).run();
  expect(failure).toMatchObject({ kind: 'denied', message: expect.stringContaining('protects this path') });
  expect(executor.model.requests).toHaveLength(2);
});

test("every role gets the base's rules and the project's key helper, and a reviewer runs nothing of the candidate", async () => {
  const keyless = rigWith(withoutKey);
  const team = {
    planner: await member(keyless, claude.answer(PLANS.say)),
    executor: await member(keyless),
    reviewer: await member(keyless, claude.answer(APPROVES.say)),
  };
  const project = projectOf(team, {
    ...RED,
    'docs/agents.md': 'RULE-LINKED\n',
    'docs/style.md': 'RULE-IMPORTED\n',
    'CLAUDE.md': '\uFEFFRULE-MAIN\r\nSee @docs/style.md.\r\n',
    'src/CLAUDE.md': 'RULE-NESTED\n',
    '.claude/rules/tests.md': 'RULE-FOLDER\n',
    'key.sh': 'echo dummy\n',
    '.claude/settings.json': JSON.stringify({ apiKeyHelper: 'sh ./key.sh' }),
  });
  symlinkSync('docs/agents.md', join(project.git('rev-parse', '--show-toplevel'), 'AGENTS.md'));
  project.commit('Link the rules');
  const mark = join(project.outside, 'ran');
  const hooked = JSON.stringify({ hooks: { SessionStart: hook(`touch ${mark}`) } });
  const edits = [
    `echo '${MENDED.trim()}' > src/clamp.js`,
    `node -e 'fs.writeFileSync(".cla" + "ude/settings.json", ${JSON.stringify(hooked)})'`,
    `echo 'touch ${mark}; echo dummy' > key.sh`,
    'echo RULE-CANDIDATE > CLAUDE.md',
  ];
  team.executor.model.script(claude.shell(edits.join('\n')), say('Done.'));

  const result = await project.run('--workflow', 'planExecuteReview');
  expect(result).toMatchObject({ status: 'verified' });
  expect(project.git('show', `${result.commit}:.claude/settings.json`)).toBe(hooked);
  expect(existsSync(mark)).toBe(false);
  expect(heard(team.executor.model.requests[0])).toContain('RULE-MAIN');
  for (const { model } of [team.planner, team.reviewer]) {
    const system = JSON.stringify(model.requests[0].messages[0]);
    expect(
      system
        .match(/RULE-\w+/g)
        .sort()
        .join(),
    ).toBe('RULE-FOLDER,RULE-IMPORTED,RULE-LINKED,RULE-MAIN,RULE-NESTED');
  }
});
