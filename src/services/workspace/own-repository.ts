import { cpSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decoded, listIfPresent, remove, writeWithFolders } from './files.ts';
import { objectFolderOf } from './object-folder.ts';
import { hasRelativeHooksPath, ownConfig } from './own-config.ts';
import type { Source } from './source.ts';

export interface Head {
  commit: string;
  /** Without one, HEAD is detached. */
  branch?: string;
}

/** What git itself, Hive and the large-file tools keep in a git folder. Anything else may be a filter's key. */
const NO_KEY =
  /^([A-Z_]+|(shared)?index.*|config.*|objects|refs|reftable|packed-refs|logs|hooks|info|modules|worktrees|shallow|branches|description|commondir|gitdir|locked|sequencer|rebase-.*|rr-cache|fsmonitor.*|gc\..*|.*\.lock|hive|lfs|annex|svn)$/;
const MAX_KEY_BYTES = 100_000;

/** Copies follow links, so that nothing written in the copy can reach the user's files. */
function copy(from: string, to: string, isWanted: (path: string) => boolean = () => true): void {
  const filter = (path: string): boolean => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return Boolean(stats?.isFile() || stats?.isDirectory()) && isWanted(path);
  };
  if (filter(from)) cpSync(from, to, { recursive: true, dereference: true, filter });
}

/** Filters such as git-crypt look for their keys in the git folder. */
function copyKeys({ settings, commonFolder, gitFolder }: Source, to: string): void {
  if (!settings.some(({ key }) => /^filter\.(?!lfs\.)/.test(key))) return;
  for (const from of new Set([commonFolder, gitFolder])) {
    for (const name of listIfPresent(from).filter((entry) => !NO_KEY.test(entry)))
      copy(join(from, name), join(to, name), (path) => statSync(path).size < MAX_KEY_BYTES);
  }
}

function writeRefs({ refs }: Source, gitFolder: string, { commit, branch }: Head): void {
  const own = branch && `refs/heads/${branch}`;
  const ownName = own && Buffer.from(own).toString('latin1');
  const packed = refs.filter(({ name, target }) => !target && name !== ownName);
  const lines = packed.map(({ name, object }) => `${object} ${name}\n`);
  writeFileSync(join(gitFolder, 'packed-refs'), lines.join(''), 'latin1');
  for (const { name, target } of refs)
    if (target) writeWithFolders(join(gitFolder, decoded(name)), `ref: ${decoded(target)}\n`);
  if (own) writeWithFolders(join(gitFolder, own), `${commit}\n`);
  writeFileSync(join(gitFolder, 'HEAD'), own ? `ref: ${own}\n` : `${commit}\n`);
}

/**
 * Replaces `directory/.git` with a new repository that borrows the source's objects and has copies of all else.
 * Git LFS follows the same pointer to the objects, and only reads there.
 */
export function writeOwnRepository(source: Source, directory: string, head: Head, hooksFolder?: string): void {
  const gitFolder = join(directory, '.git');
  remove(gitFolder);
  for (const folder of ['refs/heads', 'refs/tags', 'objects/pack', 'hooks', 'info'])
    mkdirSync(join(gitFolder, folder), { recursive: true });
  const borrowed = [join(source.commonFolder, 'objects'), objectFolderOf(source.gitFolder) ?? []].flat();
  writeWithFolders(join(gitFolder, 'objects/info/alternates'), `${borrowed.join('\n')}\n`);
  // The settings may hold credentials.
  writeFileSync(join(gitFolder, 'config'), ownConfig(source, gitFolder), { mode: 0o600 });
  writeRefs(source, gitFolder, head);
  for (const file of ['shallow', 'info/exclude', 'info/attributes', 'info/grafts'])
    copy(join(source.commonFolder, file), join(gitFolder, file));
  copy(join(source.gitFolder, 'info/sparse-checkout'), join(gitFolder, 'info/sparse-checkout'));
  if (hooksFolder && !hasRelativeHooksPath(source))
    copy(hooksFolder, join(gitFolder, 'hooks'), (path) => !path.endsWith('.sample'));
  copyKeys(source, gitFolder);
}
