import { expect, test } from 'vitest';
import { checkoutOf, repository, sh } from '../../../services/workspace/scene.ts';

const SUBMODULE = 'git -c protocol.file.allow=always submodule -q';

function withSubmodule(script = 'true') {
  const library = repository('git tag old; echo b > a; git commit -qam Two');
  return repository(`${SUBMODULE} add "${library}" lib; git commit -qm Library; ${script}`);
}

test('edits and commits in a submodule are reported, left out and undone, and a move to a known commit is work', async () => {
  const root = withSubmodule();
  const { checkout, head, inside } = await checkoutOf(root);
  const collect = async (script) => {
    await checkout.moveTo(head);
    expect(inside('cd lib; cat *; git status -s; git stash list')).toBe('b');
    inside(`echo x > a; cd lib; ${script}`);
    const { tree, submoduleEdits } = await checkout.collect();
    return [sh(root, `git diff --name-only HEAD ${tree}`), submoduleEdits];
  };
  const edited = [{ submodule: 'lib', files: ['lib/a', 'lib/new'] }];
  expect(await collect('echo x > a; git stash; echo y > a; echo z > new')).toEqual(['a', edited]);
  expect(await collect('echo x > a; git commit -qam Mine')).toEqual(['a', [{ submodule: 'lib', files: [] }]]);
  expect(await collect('git checkout -q old')).toEqual(['a\nlib', []]);
  expect(sh(root, 'git status -s; git -C lib stash list')).toBe('');
});

test('a submodule that the user never fetched stays empty, unless the setup fetches it', async () => {
  const root = withSubmodule('git submodule -q deinit -f lib; rm -rf .git/modules');
  const { checkout, head, inside } = await checkoutOf(root);
  expect(inside('ls -A lib')).toBe('');
  inside('echo x > lib/new');
  expect((await checkout.collect()).submoduleEdits).toEqual([{ submodule: 'lib', files: ['lib/new'] }]);
  await checkout.moveTo(head);
  inside(`${SUBMODULE} update --init`);
  await checkout.moveTo(head);
  expect([inside('cat lib/*; git status -s'), await checkout.changes()]).toEqual(['b', []]);
  expect(sh(root, 'ls -A lib')).toBe('');
});
