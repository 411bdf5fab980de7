import { createHash } from 'node:crypto';
import { copyFileSync, lstatSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { locationOf, makeWritable, remove } from './files.ts';
import { type GitOptions, git, tryGit } from './git.ts';
import { type Head, writeOwnRepository } from './own-repository.ts';
import { isSparse, type Source } from './source.ts';
import { type Change, parseStatus, STATUS, stage } from './status.ts';

export const SETTINGS = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.ignoreStat=false',
  'core.fsync=objects',
  'index.sparse=false',
].flatMap((setting) => ['-c', setting]);
const MAX_COMPARED_BYTES = 200_000_000;

export function copyIndex(from: string, to: string): void {
  copyFileSync(from, to);
  // By the index's time, git knows which files may have changed without their own time showing it.
  const { atime, mtime } = statSync(from);
  utimesSync(to, atime, mtime);
}

function isBlob(object: string, content: Buffer): boolean {
  const hash = createHash(object.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${content.length}\0`).update(content).digest('hex') === object;
}

/**
 * A folder of files that Hive reads and writes through the user's git folder and an index of its own. The user's
 * filters, keys, ignore rules and sparse patterns apply, and nothing that an agent does to the folder's `.git` does.
 * The commands used here add objects to the user's repository and change nothing else in it.
 */
export class WorkTree {
  readonly directory: string;
  readonly source: Source;
  readonly #index: string;

  constructor(directory: string, source: Source, index: string) {
    this.directory = directory;
    this.source = source;
    this.#index = index;
  }

  /** Makes the tracked files those of `commit`. */
  async checkOut(commit: string): Promise<void> {
    await this.#despiteReadOnly(['read-tree', '--reset', '-u', '--no-recurse-submodules', commit]);
    if (!isSparse(this.source)) return;
    // What the work changed outside the sparse patterns has to be checked and reviewed too.
    const changed = await this.#git(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=d', 'HEAD', commit]);
    if (changed)
      await this.#git(['checkout-index', '-fuz', '--ignore-skip-worktree-bits', '--stdin'], { input: changed });
  }

  /** Gives the folder a new `.git`, in which `git status` tells the truth. */
  resetRepository(head: Head, hooksFolder?: string): void {
    writeOwnRepository(this.source, this.directory, head, hooksFolder);
    copyIndex(this.#index, join(this.directory, '.git/index'));
  }

  /** Takes over what is staged in the folder's `.git`. */
  adoptIndex(): void {
    copyIndex(join(this.directory, '.git/index'), this.#index);
  }

  clean(options: string[]): Promise<void> {
    return this.#despiteReadOnly(['clean', '-ffdq', ...options]);
  }

  async changes(untracked: 'all' | 'no'): Promise<Change[]> {
    const changes = parseStatus(await this.#git([...STATUS, `-u${untracked}`]));
    const untouched = await this.#untouched(changes);
    return changes.filter((change) => !untouched.has(change));
  }

  /** Stages the changes, and returns the tree. */
  stage(changes: Change[]): Promise<string> {
    return stage(changes, (args, input) => this.#git(args, { input }));
  }

  /** The commits that the index pins, for those of `paths` that are submodules. */
  async pinnedAt(paths: string[]): Promise<Map<string, string>> {
    const listing = await this.#git(['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', ...paths], {
      encoding: 'utf8',
    });
    return new Map(
      [...listing.matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g)].map(([, commit = '', path = '']) => [path, commit]),
    );
  }

  /** Git calls a file changed as soon as it has written it, if it was committed against today's `.gitattributes`. */
  async #untouched(changes: Change[]): Promise<Set<Change>> {
    const untouched = new Set<Change>();
    const converted: Change[] = [];
    for (const change of changes) {
      const file = locationOf(this.directory, change.bytes);
      const stats = change.object ? lstatSync(file) : undefined;
      if (!change.object || !stats?.isFile() || stats.size > MAX_COMPARED_BYTES) continue;
      const content = readFileSync(file);
      if (isBlob(change.object, content)) untouched.add(change);
      else if (content.includes('\r\n')) converted.push(change);
    }
    if (converted.length === 0) return untouched;
    const fresh = `${this.#index}.files`;
    const input = converted.map(({ bytes }) => `${bytes}\0`).join('');
    await this.#git(['checkout-index', '-fz', `--prefix=${fresh}/`, '--stdin'], { input });
    for (const change of converted) {
      const read = (folder: string): Buffer => readFileSync(locationOf(folder, change.bytes));
      if (read(fresh).equals(read(this.directory))) untouched.add(change);
    }
    remove(fresh);
    return untouched;
  }

  /** Git only warns of some files that it cannot remove, so its exit code is not enough. */
  async #despiteReadOnly(args: string[]): Promise<void> {
    const { code, stderr } = await tryGit(this.directory, ...this.#call(args));
    if (code === 0 && !stderr.includes('Permission denied')) return;
    makeWritable(this.directory);
    await this.#git(args);
  }

  #git(args: string[], options?: GitOptions): Promise<string> {
    return git(this.directory, ...this.#call(args, options));
  }

  #call(args: string[], options?: GitOptions): [string[], GitOptions] {
    const places = [`--git-dir=${this.source.gitFolder}`, `--work-tree=${this.directory}`];
    return [
      [...places, ...SETTINGS, ...args],
      { encoding: 'latin1', ...options, env: { GIT_INDEX_FILE: this.#index } },
    ];
  }
}
