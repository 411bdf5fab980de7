import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { HIVE } from '../../../support/machine.ts';
import { Project } from '../../../support/project.ts';
import { MENDS, RED, TASK } from '../../../support/samples.ts';

const shIn = (project, script) =>
  execSync(`set -e; ${script}`, { cwd: project.root, env: project.env, encoding: 'utf8', stdio: 'pipe' }).trim();

test("LFS files are whole in checkouts, and new ones arrive in the user's store, a hook's too", async () => {
  const sh = 'rm old.bin; git checkout old.bin; cat old.bin old.bin > new.bin; git lfs prune --force || true';
  const project = new Project({
    tools: ['git-lfs'],
    config: { checks: { test: 'node --test && grep -q large old.bin' } },
    turns: { executor: [{ ...MENDS, sh }] },
  });
  shIn(project, 'echo raw > raw.bin; git add .; git lfs install --local; git lfs track "*.bin"');
  shIn(project, 'echo large > old.bin; git add old.bin .gitattributes; git commit -qm Large');
  project.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho hooked > hook.bin; git add hook.bin\n' });
  const { status, commit } = await project.run();
  expect([status, project.git('diff', '--name-only', 'HEAD', commit)]).toEqual([
    'verified',
    'hook.bin\nnew.bin\nsrc/clamp.js',
  ]);
  expect(project.git('show', `${commit}:new.bin`)).toContain('oid sha256');
  const read = `git fsck --no-dangling; for f in old new hook; do git cat-file --filters ${commit}:$f.bin; done`;
  expect(shIn(project, read)).toBe('large\nlarge\nlarge\nhooked');
});

test('files under git-crypt are plain in checkouts and encrypted in the commit', async () => {
  const project = new Project({
    tools: ['git-crypt'],
    config: { checks: { test: 'node --test && grep -q plain a.key' } },
    turns: {
      executor: [{ ...MENDS, sh: 'echo more >> a.key; git diff | grep -q +more; git stash -q; git stash pop' }],
    },
  });
  // git-crypt shows no diff for a shorter file.
  shIn(
    project,
    'git-crypt init; echo "*.key filter=git-crypt diff=git-crypt" > .gitattributes; echo plain text of more than 22 bytes > a.key',
  );
  project.commit('Add a key');
  const { failure, commit } = await project.run();
  expect([failure, project.git('cat-file', '--filters', `${commit}:a.key`)]).toEqual([
    null,
    'plain text of more than 22 bytes\nmore',
  ]);
  expect(project.git('cat-file', 'blob', `${commit}:a.key`)).toContain('GITCRYPT');
});

test('a commit is signed with the key that the user includes for their folder', async () => {
  const project = new Project({ tools: ['ssh-keygen'] });
  project.write({ '../work': `[gpg]\nformat = ssh\n[commit]\ngpgSign\n[user]\nsigningKey = ${project.outside}/key\n` });
  shIn(
    project,
    'ssh-keygen -qt ed25519 -N "" -f ../key; git config --global "includeIf.gitdir:$PWD/.git.path" "$PWD/../work"',
  );
  expect(project.git('cat-file', 'commit', (await project.run()).commit)).toContain('BEGIN SSH SIGNATURE');
});

test('read-only folders that checks and agents leave stop neither the next run nor hive clean', () => {
  const locks = 'mkdir -p left/shut; touch left/file left/shut/file; chmod 0 left/shut; chmod 555 left src';
  const project = new Project({
    files: { ...RED, '.gitignore': 'left\n' },
    tools: ['unshare'],
    config: { checks: { test: `test ! -e left || exit 9; node --test; code=$?; ${locks}; exit $code` } },
    turns: { executor: [{ ...MENDS, sh: locks }] },
  });
  // Root may remove anything.
  const hive = (args) =>
    JSON.parse(shIn(project, `unshare --map-user=1000 --map-group=1000 node "${HIVE}" ${args} --json`));
  expect([hive(`run "${TASK}"`).status, hive(`run "${TASK}"`).status]).toEqual(['verified', 'verified']);
  hive('clean');
  expect(shIn(project, 'ls "$HOME"/hive-checkouts/*')).toBe('scratch');
});

test('a run adds a file whose name is not UTF-8', async () => {
  const project = new Project({
    config: { checks: { test: 'node --test test/clamp.test.js' } },
    turns: { executor: [{ ...MENDS, sh: `echo x > "$(printf 'new\\351.txt')"` }] },
  });
  shIn(project, `touch "$(printf 'old\\351.txt')"`);
  project.commit('Add a file');
  const { failure, commit } = await project.run();
  expect([failure, project.filesAt(commit)]).toEqual([
    null,
    expect.arrayContaining(['"new\\351.txt"', '"old\\351.txt"']),
  ]);
});
