import { expect, test } from 'vitest';
import { BusyBranchError } from '../../../src/core/errors.ts';
import { advance } from '../../../src/services/workspace/merge.ts';
import { repository, sh } from './scene.ts';

test('a branch is not moved while it is rebased, merged into or bisected in another worktree', async () => {
  const root = repository(
    'git worktree add -qb busy ../linked; echo main > a; git commit -qam Main; cd ../linked; ' +
      'for n in 1 2 3; do echo $n > a; git commit -qam $n; done',
  );
  const [from, to] = sh(root, 'git rev-parse busy; git commit-tree -p busy -m Next busy^{tree}').split('\n');
  for (const [start, end] of [
    ['! git rebase main', 'git rebase --abort'],
    ['! git rebase --apply main', 'git rebase --abort'],
    ['! git merge main', 'git merge --abort'],
    ['git bisect start HEAD HEAD~3', 'git bisect reset'],
  ]) {
    sh(root, `cd ../linked; ${start}`);
    await expect(advance(root, 'busy', from, to), start).rejects.toThrow(BusyBranchError);
    sh(root, `cd ../linked; ${end}`);
  }
  sh(root, '! git merge busy');
  await advance(root, 'busy', from, to);
  expect(sh(root, 'git rev-parse busy')).toBe(to);
});
