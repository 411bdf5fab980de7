// Where the tests of a reviewer or an examiner may go.

import { posix } from 'node:path';
import type { GivenTest } from '../../../core/schemas/finding.ts';
import { isTestSetting } from '../../ecosystems/table.ts';
import type { Tree } from '../../source/tree.ts';
import { tryGit } from '../../workspace/git.ts';

const MAX_NAME_BYTES = 200;
const MAX_PATH_CHARACTERS = 1000;
/** Some file systems read these names as ".git" too. */
const RESERVED = /(^|\/)(\.git(attributes|ignore|modules)?[. ]*|git~\d+|node_modules)(\/|$)|^hive\.ya?ml$/i;

/** Some file systems ignore letter case and the form of accents. */
function folded(path: string): string {
  return path.normalize().toLowerCase();
}

/** Whether a file, a folder, a link or a submodule stands at the path or on the way to it. */
function isTaken(path: string, files: Iterable<string>): boolean {
  const wanted = `${folded(path)}/`;
  return [...files].some((file) => wanted.startsWith(`${folded(file)}/`) || `${folded(file)}/`.startsWith(wanted));
}

/** Why no test may be put at a normalised path, if none may. */
export async function refusePath(root: string, path: string, { files }: Tree): Promise<string | undefined> {
  if (/^(\/|[a-z]:|\.\.(\/|$))/i.test(path)) return 'its path must be relative to the repository, and stay inside it';
  const isTooLong =
    path.length > MAX_PATH_CHARACTERS || path.split('/').some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES);
  if (isTooLong || /[\\:\p{C}]|\/$|^\.$/u.test(path)) return 'its path is not the plain name of a file';
  if (RESERVED.test(path) || isTestSetting(path)) return 'its path is that of a setting or a dependency, not of a test';
  if (isTaken(path, files)) return 'its path is taken, and a test replaces no file';
  const ignored = await tryGit(root, ['check-ignore', '--quiet', '--no-index', '--', path]);
  return ignored.code === 0 ? 'git ignores its path' : undefined;
}

/** The test under a free name that its runner still finds. Two authors who cannot see each other often choose the same. */
export function underFreeName(test: GivenTest, files: Iterable<string>): GivenTest {
  const taken = [...files];
  const { dir, base } = posix.parse(test.path);
  const [, stem = '', rest = ''] = /^(.+?)((?:[._-](?:tests?|spec)|Tests?|IT)?\.\w+)?$/.exec(base) ?? [];
  const isClass = /\.(java|kt)$/.test(base);
  let { path } = test;
  // No name is free where a file stands in place of the folder, so the search has an end.
  for (let number = 2; isTaken(path, taken) && number < 100; number++)
    path = posix.join(dir, `${stem}${isClass ? '' : '_'}${number}${rest}`);
  const [oldName, name] = [posix.parse(test.path).name, posix.parse(path).name];
  const content = isClass ? test.content.replace(/\w+/g, (word) => (word === oldName ? name : word)) : test.content;
  return { path, content };
}
