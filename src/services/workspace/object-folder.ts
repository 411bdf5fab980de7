// Lets a process keep the objects that it makes out of the user's repository.

import { gitFolderOf } from './git-folders.ts';

/** By a working tree's root, and by its git folder. */
const folders = new Map<string, string>();

/** During `work`, git writes its objects for the working tree at `root` to `folder`, which must borrow the user's. */
export async function withObjectFolder<Result>(
  root: string,
  folder: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const places = [root, gitFolderOf(root)];
  for (const place of places) folders.set(place, folder);
  return work().finally(() => {
    for (const place of places) folders.delete(place);
  });
}

/** The folder that stands in for the objects of a working tree or a git folder, if one does. */
export function objectFolderOf(place: string): string | undefined {
  return folders.get(place);
}
