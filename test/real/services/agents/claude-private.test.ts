// The real Claude Code, in a project whose user keeps rules, hooks and the sign-in out of git.
import { expect, test } from 'vitest';
import { APPROVES, RED } from '../../../support/samples.ts';
import { say } from '../../support/model.ts';
import { claudeRig as claude, rigWith, withoutKey } from './rigs/claude.ts';
import { writeHome } from './rigs/home.ts';
import { expectVerified, heard, member, mend, projectOf } from './team.ts';

test('executor and reviewer get the same rules, ignored ones too, and an uncommitted guard holds', async () => {
  const team = {
    executor: await member(claude, claude.shell('git push'), claude.shell('touch forbidden'), ...mend(claude)),
    reviewer: await member(claude, claude.answer(APPROVES.say)),
  };
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] };
  const guard = { PreToolUse: [{ hooks: [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/guard.local.sh' }] }] };
  const project = projectOf(team, {
    'guard.local.sh': '#!/bin/sh\nif grep -q forbidden; then echo GUARDED >&2; exit 2; fi\n',
    ...RED,
    '.gitignore': '*.local.*\n',
    'CLAUDE.md': 'RULE-MAIN @docs/style.md\n',
    'AGENTS.md': 'RULE-AGENTS @docs/style.md\n',
    'docs/style.md': 'RULE-STYLE\n',
    'docs/more.md': 'RULE-IMPORTED\n',
    'CLAUDE.local.md': 'RULE-PRIVATE @docs/more.md @key.local.txt\n',
    'key.local.txt': 'RULE-SECRET\n',
    '.claude/rules/mine.local.md': 'RULE-FOLDER\n',
    '.claude/settings.json': JSON.stringify({ hooks }),
    '.claude/settings.local.json': JSON.stringify({ hooks: guard, permissions: { ask: ['Bash(git push:*)'] } }),
  });
  writeHome(project.git('rev-parse', '--show-toplevel'), '.claude/rules/new.md', 'RULE-UNCOMMITTED');

  const { code, json, stderr } = await project.hive('run', 'Mend clamp', '--json');
  expectVerified(project, { code, ...json });
  for (const { model } of Object.values(team)) {
    const rules = heard(model.requests[0]).match(/(?<=RULE-)\w+/g);
    expect(rules.sort()).toEqual(['AGENTS', 'FOLDER', 'IMPORTED', 'MAIN', 'PRIVATE', 'STYLE']);
  }
  expect(heard(team.executor.model.requests[2])).toContain('GUARDED');
  expect(project.filesAt(json.commit)).not.toContain('forbidden');
  expect(stderr).toMatch(/Bash git push\. Nobody was there to approve it\. A rule under permissions\.ask/);
});

test("doctor's test call signs in by the project's key helper", async () => {
  const project = projectOf(
    { executor: await member(rigWith(withoutKey), say('ready')) },
    { ...RED, '.gitignore': '*.local.*\n', '.claude/settings.local.json': '{"apiKeyHelper": "echo dummy"}' },
  );
  const { findings } = (await project.hive('doctor', '--live', '--json')).json;
  expect(findings.filter(({ subject }) => subject.endsWith(' executor'))).toMatchObject([
    { level: 'ok', message: expect.stringContaining('bills the key from its apiKeyHelper') },
    { level: 'ok', message: expect.stringContaining('replied') },
  ]);
});
