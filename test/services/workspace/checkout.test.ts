import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findRepository } from '../../../src/services/workspace/repository.ts';
import { checkoutOf, repository, sh } from './scene.ts';

const USERS_STATE = 'find . ../up.git -type f ! -path "./.git/hive/*" -exec cat {} + | git hash-object --stdin';

test("git in a checkout changes nothing of the user's, and nothing of it is left at the next use", async () => {
  const root = repository(
    'echo b > a; git stash -q; git tag v1; git clone -q --bare . ../up.git; git remote add origin ../up.git; ' +
      'git remote add self "$PWD"; git fetch -q origin; git branch -qu origin/main; git config core.hooksPath "$PWD/.git/hooks"',
  );
  const { checkout, head, inside } = await checkoutOf(root);
  const own = 'git for-each-ref; git stash list; git config -l; git worktree list; git status -sb; ls .git/hooks';
  const before = [sh(root, USERS_STATE), inside(own)];
  inside(
    '! git stash pop; echo c > a; git stash; git config user.name Agent; git tag -d v1; git tag v2; git branch side; ' +
      'echo d > a; git commit -qam Mine; git push . HEAD:side; git worktree add -q ../extra; git fetch -q origin; ' +
      'git gc -q --prune=now; echo x > "$(git rev-parse --git-path hooks)/pre-commit"',
  );
  for (const push of ['git push', 'git push self HEAD:other']) expect(() => inside(push)).toThrow('Hive does not push');
  await checkout.moveTo(head);
  expect([sh(root, USERS_STATE), inside(own)]).toEqual(before);
});

test('a checkout looks like home', async () => {
  const root = repository(
    'git tag -am One v1; git switch -qc fix/Ü-1; git remote add origin https://example.com/a.git; ' +
      'git update-ref refs/remotes/origin/main HEAD; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; ' +
      `git config 'x.a "b.c' 'd\\e "f" #ü'; echo mine > .git/info/exclude; echo 'a marked' > .git/info/attributes; ` +
      `printf '[user]\\nemail = work@example.com\\n' > ../identity; git config core.hooksPath .hooks`,
    '--object-format=sha256',
  );
  const include = `[includeIf "gitdir:${dirname(root)}/"]\npath = ${dirname(root)}/identity\n`;
  appendFileSync(join(process.env.HOME, '.gitconfig'), include);
  const { inside } = await checkoutOf(root);
  const looks =
    'git describe; git status -sb; git remote get-url origin; git rev-parse --abbrev-ref origin/HEAD; ' +
    `git config 'x.a "b.c'; git check-ignore mine; git check-attr -a a; git config user.email; git config core.hooksPath`;
  expect(inside(looks)).toBe(sh(root, looks));
  expect(inside(looks)).toContain('work@example.com');
});

test('a shallow, partial clone fetches what a checkout needs', async () => {
  const origin = repository(
    'git commit -qm Empty --allow-empty; echo b > a; git commit -qam Two; git config uploadpack.allowFilter true',
  );
  sh(origin, 'git clone -q --depth 2 --filter=blob:none "file://$PWD" ../clone');
  const { checkout, head, inside } = await checkoutOf(join(origin, '../clone'));
  expect(inside('git log --format=%s; git show HEAD^:a')).toBe('Two\nEmpty\na');
  await checkout.moveTo(`${head}^`);
  expect(inside('cat a')).toBe('a');
});

test('a sparse checkout stays sparse, but holds what the work changed elsewhere', async () => {
  const root = repository(
    'mkdir in out; touch in/1 out/1; git add .; git commit -qm More; git sparse-checkout set --sparse-index in',
  );
  const { checkout, head, inside } = await checkoutOf(root);
  expect(inside('ls; git status -s')).toBe('a\nin');
  inside('mkdir new; echo x > new/1');
  const work = sh(root, `git commit-tree -p HEAD -m Work ${await checkout.snapshot()}`);
  expect(sh(root, `git diff --name-status HEAD ${work}`)).toBe('A\tnew/1');
  await checkout.moveTo(head);
  expect(inside('ls')).toBe('a\nin');
  await checkout.moveTo(work);
  expect([inside('ls'), await checkout.changes()]).toEqual(['a\nin\nnew', []]);
});

test('files that were committed against .gitattributes count only once they are edited', async () => {
  const root = repository(
    `printf 'a\\r\\n' > crlf.bat; printf 'a\\r\\nb\\n' > mixed.bat; cp crlf.bat edited.bat; git add .; ` +
      `echo '*.bat text eol=crlf' > .gitattributes; git add .gitattributes; git commit -qm More`,
  );
  const { checkout, inside } = await checkoutOf(root);
  inside('touch -t 202001010000 *.bat; echo c >> edited.bat');
  expect(await checkout.changes()).toEqual(['edited.bat']);
});

test('names that are not UTF-8 are added, changed and removed', async () => {
  const named = (stem) => `"$(printf '${stem}\\351')"`;
  const root = repository(`touch ${named('old')} ${named('same')}; git add .; git commit -qm More`);
  const { checkout, inside } = await checkoutOf(root);
  inside(`rm ${named('old')}; echo x > ${named('same')}; echo y > ${named('new')}`);
  const changed = sh(root, `git diff --no-renames --name-status HEAD ${await checkout.snapshot()}`);
  expect(changed).toBe('A\t"new\\351"\nD\t"old\\351"\nM\t"same\\351"');
});

test("the variables of a git hook do not aim Hive's git at the user's index", async ({ onTestFinished }) => {
  const [root, other] = [repository(), repository()];
  const { checkout, head, inside } = await checkoutOf(root);
  inside('echo x > new');
  onTestFinished(vi.unstubAllEnvs);
  vi.stubEnv('GIT_DIR', join(other, '.git'));
  vi.stubEnv('GIT_OBJECT_DIRECTORY', join(other, '.git/objects'));
  const [found, tree] = [await findRepository(root), await checkout.snapshot()];
  expect([found.gitFolder, process.env.GIT_DIR]).toEqual([join(root, '.git'), join(other, '.git')]);
  vi.unstubAllEnvs();
  expect(sh(root, `git diff --name-only ${head} ${tree}`)).toBe('new');
});

test('on macOS the checkouts have a path without a space', async ({ onTestFinished }) => {
  const root = repository();
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  expect((await findRepository(root)).poolFolder).toMatch(/^\S+\/Library\/hive\/checkouts\/my_repo-\w+$/);
});
