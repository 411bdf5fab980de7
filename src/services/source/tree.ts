import { digest } from '../../base/text/digest.ts';
import { fields, git } from '../workspace/git.ts';

/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const REMEMBERED_TREES = 3;
const REMEMBERED_CHARACTERS = 2_000_000;

/** The files of one commit. */
export interface Tree {
  commit: string;
  /** The same for all commits with these files and contents. */
  digest: string;
  files: ReadonlySet<string>;
  /** Empty where there is no such file. */
  read(path: string): Promise<string>;
}

const blobs = new Map<string, Promise<string>>();
let blobCharacters = 0;

/** Without its byte order mark. The trees of one run have nearly all of their files in common. */
export async function readBlob(root: string, object: string): Promise<string> {
  const known = blobs.get(object);
  if (known) return known;
  const reading = git(root, ['cat-file', 'blob', object]).then((text) => text.replace(/^\uFEFF/, ''));
  if (blobCharacters > REMEMBERED_CHARACTERS) {
    blobs.clear();
    blobCharacters = 0;
  }
  blobs.set(object, reading);
  reading.then(
    ({ length }) => (blobCharacters += length),
    () => blobs.delete(object),
  );
  return reading;
}

async function listTree(root: string, commit: string): Promise<Tree> {
  const listing = await git(root, ['ls-tree', '-r', '-z', '--full-tree', commit]);
  const byPath = new Map(fields(listing).map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry]));
  return {
    commit,
    digest: digest(listing),
    files: new Set(byPath.keys()),
    async read(path) {
      const object = byPath.get(path)?.split(/\s/)[2];
      return object ? readBlob(root, object) : '';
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
