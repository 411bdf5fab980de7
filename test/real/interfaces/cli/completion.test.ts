import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HIVE } from '../../../support/machine.ts';
import { Project } from '../../../support/project.ts';

// Zsh offers words only inside its line editor, so `_describe` prints them here.
const SCRIPTS = {
  bash: (line) =>
    `eval "$(hive completion bash)"; COMP_WORDS=(${line}""); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _hive; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: (line) =>
    `compdef() {}; _describe() { print -rl -- \${offers%%:*} }; eval "$(hive completion zsh)"; words=(${line}""); CURRENT=$#words; _hive`,
  fish: (line) => `hive completion fish | source; complete -C '${line}' | cut -f1`,
};

test.each(Object.keys(SCRIPTS))('%s completes commands, options and ids', async (shell) => {
  const project = new Project({ tools: ['zsh', 'fish'] });
  symlinkSync(HIVE, join(project.env.PATH, 'hive'));
  const run = (await project.run()).id;
  await project.hive('board', 'add', 'A task: with $(touch OOPS)');
  const offers = (line) =>
    spawnSync(shell, ['-c', SCRIPTS[shell](line)], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    }).stdout.trim();
  expect(['hive conti', 'hive apply --reb', 'hive continue ', 'hive board close '].map(offers)).toEqual([
    'continue',
    '--rebase',
    run,
    't1',
  ]);
  expect(project.git('status', '--porcelain')).toBe('');
});
