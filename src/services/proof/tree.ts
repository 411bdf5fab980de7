import { digest } from '../../base/text/digest.ts';
import { fields, git } from '../workspace/git.ts';

/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const REMEMBERED_TREES = 3;

/** The files of one commit. */
export interface Tree {
  commit: string;
  /** The same for all commits with these files and contents. */
  digest: string;
  files: ReadonlySet<string>;
  /** Empty where there is no such file. */
  read(path: string): Promise<string>;
}

async function listTree(root: string, commit: string): Promise<Tree> {
  const listing = await git(root, ['ls-tree', '-r', '-z', '--full-tree', commit]);
  const files = new Set(fields(listing).map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  const texts = new Map<string, Promise<string>>();
  return {
    commit,
    digest: digest(listing),
    files,
    async read(path) {
      if (!files.has(path)) return '';
      const text = texts.get(path) ?? git(root, ['cat-file', 'blob', `${commit}:${path}`]);
      texts.set(path, text);
      return (await text).replace(/^\uFEFF/, '');
    },
  };
}

const recent = new Map<string, Promise<Tree>>();

/** One run asks for the same few commits many times, and a large tree is slow to list. `commit` is a hash. */
export function openTree(root: string, commit: string): Promise<Tree> {
  const key = `${root} ${commit}`;
  const tree = recent.get(key) ?? listTree(root, commit);
  recent.set(key, tree);
  tree.catch(() => recent.delete(key));
  for (const old of [...recent.keys()].slice(0, -REMEMBERED_TREES)) recent.delete(old);
  return tree;
}

export function filesNamed(files: Iterable<string>, name: string): string[] {
  return [...files].filter((path) => path === name || path.endsWith(`/${name}`));
}
