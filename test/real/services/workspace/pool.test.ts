import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../../../src/orchestration/project/project.ts';
import { checkoutOf, poolOf, repository, sh } from '../../../services/workspace/scene.ts';

const DEAD_OWNER = '999999999@1';

/** Takes back `work-1` as if the process that held it had died, and returns the files that were saved. */
async function reclaim(root) {
  const { database } = await openProject(root);
  database.run('INSERT OR REPLACE INTO leases VALUES (?, ?, ?)', 'checkout/work-1', DEAD_OWNER, 'run1');
  const [notice] = await (await poolOf(root)).reclaim();
  return sh(root, `git diff --name-only HEAD ${notice.match(/refs\/[\w/]+/)}`);
}

async function interruptedIn(root) {
  const { checkout, head, inside } = await checkoutOf(root);
  checkout.startEditing({ base: head, tree: await checkout.snapshot() });
  inside('echo x > half');
  return checkout.directory;
}

/** A checkout as Hive 0.1 left it when it was killed. */
function releaseWorktree(root, directory) {
  sh(
    root,
    `D="${directory}"; git worktree add -q --detach "$D"; G=$(git -C "$D" rev-parse --absolute-git-dir); ` +
      'mkdir "$D.notes"; printf %s "$D" > "$G/hive-checkout"; printf %s "$G" > "$D.notes/link"; ' +
      `cp "$G/index" "$G/hive-index"; git rev-parse HEAD HEAD^{tree} | tr '\\n' '\\0' > "$D.notes/editing"; echo x > "$D/half"`,
  );
}

test('edits that were interrupted in one linked worktree are saved from another', async () => {
  const root = repository('git worktree add -q ../linked');
  await interruptedIn(join(root, '../linked'));
  expect(await reclaim(root)).toBe('half');
});

test('a renamed repository finds its checkouts, and a copy leaves them alone', async () => {
  const root = repository();
  const directory = await interruptedIn(root);
  sh(root, 'cp -R . ../copy');
  expect((await poolOf(join(root, '../copy'))).directoriesOf('work-1')).toEqual([]);
  const renamed = join(dirname(root), 'renamed');
  renameSync(root, renamed);
  expect(await reclaim(renamed)).toBe('half');
  (await poolOf(renamed)).remove('work-1');
  expect(existsSync(directory)).toBe(false);
});

test('the linked worktrees of Hive 0.1 give up their edits, and are replaced or removed', async () => {
  const root = repository();
  const { poolFolder } = await openProject(root);
  const elsewhere = join(`${poolFolder}-other`, 'check-1');
  for (const directory of [join(poolFolder, 'work-1'), join(poolFolder, 'work-2'), elsewhere])
    releaseWorktree(root, directory);
  expect(await reclaim(root)).toBe('half');
  const { inside } = await checkoutOf(root);
  expect(inside('git rev-parse --git-common-dir; ls')).toBe('.git\na');
  const pool = await poolOf(root);
  for (const name of pool.idle()) pool.remove(name);
  expect([sh(root, 'git worktree list').split('\n').length, existsSync(elsewhere)]).toEqual([1, false]);
});
