// The CLI in a real terminal, which tmux provides.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../../support/eventually.ts';
import { HIVE } from '../../../support/machine.ts';
import { Project } from '../../../support/project.ts';
import { adds, HANGS, MENDS, TASK } from '../../../support/samples.ts';

function openTerminal(project, args) {
  const options = { cwd: project.root, env: { ...project.env, LANG: 'C.UTF-8', SHELL: 'sh' }, encoding: 'utf8' };
  const tmux = (...words) => execFileSync('tmux', ['-S', join(project.outside, 'tmux'), ...words], options);
  const script = 'trap : INT; node "$@"; echo "EXIT $?"; cat';
  tmux('new-session', '-d', '-x', '120', '-y', '200', 'sh', '-c', script, 'sh', HIVE, ...args);
  onTestFinished(() => tmux('kill-server'));
  const see = (pattern) => eventually(() => expect(tmux('capture-pane', '-p', '-J').trimEnd()).toMatch(pattern));
  const press = (...keys) => tmux('send-keys', ...keys);
  return {
    see,
    press,
    async choose(label, downs) {
      await see(new RegExp(`○ ${label}`));
      press(...Array(downs).fill('Down'), 'Enter');
    },
  };
}

test('a plan is edited, the run is told and paused by key, and the menu asks for changes and applies', async () => {
  const executor = [HANGS, HANGS, MENDS, adds('more')];
  const project = new Project({ tools: ['tmux'], turns: { executor }, env: { EDITOR: 'sed -i s/Wrap/EDITED/' } });
  project.write({ 'begun.txt': '' });
  const { see, press, choose } = openTerminal(project, [TASK, '--plan']);
  const called = (times) => eventually(() => expect(project.calls('executor')).toHaveLength(times));
  await see(/● Take them along/);
  press('Enter');
  await choose('Edit the plan', 2);
  await called(1);
  await see(/p pause/);
  press('t', 'THE NOTE', 'Tab');
  await called(2);
  expect(project.calls('executor')[1].prompt).toMatch(/EDITED it[\s\S]*THE NOTE/);
  press('p');
  await choose('Go on', 2);
  await choose('Ask for changes', 2);
  await see(/What should the team do next/);
  press('Add more', 'Enter');
  await called(4);
  await choose('Apply it', 4);
  await see(/EXIT 0/);
  expect([project.filesAt('HEAD'), project.git('status', '--porcelain')]).toEqual([
    expect.arrayContaining(['begun.txt', 'src/more.js']),
    '',
  ]);
});

test('Ctrl-C in the live view cancels the run, and says how to go on', async () => {
  const project = new Project({ tools: ['tmux'], turns: { executor: [HANGS] } });
  const { see, press } = openTerminal(project, [TASK]);
  await see(/p pause/);
  press('C-c');
  await see(/hive continue \w+ "go on"\nEXIT 130/);
});
