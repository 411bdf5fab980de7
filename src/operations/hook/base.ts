import { join } from 'node:path';
import { readUserFile } from '../../base/text/read.ts';
import { listIfPresent } from '../../services/workspace/files.ts';
import { workAt } from '../../services/workspace/repository.ts';
import type { Base } from './conversation.ts';
import { readBranches } from './history.ts';
import type { Snapshot } from './snapshots.ts';

const MAX_SETTINGS_BYTES = 1_000_000;

/** Takes the files as they are. The text of hive.yaml is kept beside the tree, because git may ignore the file. */
export async function noteBase(root: string, snapshot: Snapshot): Promise<Base> {
  const file = listIfPresent(root).find((name) => /^hive\.ya?ml$/i.test(name));
  const [head, { current, commits }, settings] = await Promise.all([
    workAt(root, 'HEAD'),
    readBranches(root),
    file && readUserFile(join(root, file), MAX_SETTINGS_BYTES),
  ]);
  if (snapshot.tree !== head?.tree) await snapshot.keep(head?.commit);
  return { tree: snapshot.tree, head: head?.commit, branch: current, settings, branches: commits, at: Date.now() };
}

/** For a working tree whose files the hook did not see at the time `at`. Undefined if there is no such commit. */
export async function baseAtCommit(root: string, commit: string, at: number): Promise<Base | undefined> {
  const [work, { current, commits }] = await Promise.all([workAt(root, commit), readBranches(root)]);
  const branches = Object.fromEntries(Object.entries(commits).filter(([name]) => name !== current));
  return work && { tree: work.tree, head: work.commit, branch: current, branches, at };
}
