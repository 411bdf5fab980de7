import type { Tree } from './tree.ts';

/** The files of one folder of a commit, by their paths inside it. */
export type Folder = Pick<Tree, 'files' | 'read'>;

export function folderOf(tree: Folder, path: string): Folder {
  const prefix = `${path}/`;
  const inside = [...tree.files].filter((file) => file.startsWith(prefix));
  return { files: new Set(inside.map((file) => file.slice(prefix.length))), read: (file) => tree.read(prefix + file) };
}

export function filesMatching({ files }: Pick<Folder, 'files'>, pattern: RegExp): string[] {
  return [...files].filter((path) => pattern.test(path));
}
