import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Leases } from '../../base/store/leases.ts';
import type { Work } from '../../core/schemas/facts.ts';
import { fields, type GitOptions, git } from './git.ts';
import type { Repository } from './repository.ts';
import { updateSubmodules } from './submodules.ts';

/** What an agent, or a git that was killed, may leave half done. */
const LEFTOVERS = [
  'hive-index.lock',
  'index.lock',
  'HEAD.lock',
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'rebase-merge',
  'rebase-apply',
  'sequencer',
];
/** Never work, even in a new project that has no .gitignore yet. */
const BY_PRODUCTS = /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.venv)\//;
const SETTINGS = ['-c', 'core.sparseCheckout=false', '-c', 'core.fsmonitor=false', '-c', 'core.fsync=objects'];

const MAX_CHANGE_MEGABYTES = 50;

export class OversizedError extends Error {}

type Origin = Pick<Work, 'base' | 'tree'>;

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/**
 * A linked worktree that Hive reads through an index of its own,
 * so that nothing an agent does with git changes what Hive sees in the files.
 */
export class Checkout {
  readonly directory: string;
  /** Hive's notes on this checkout, outside it. */
  readonly notes: string;
  readonly #repository: Repository;
  readonly #leases: Leases;
  #gitFolder = '';
  /** Paths that `setup` and `copy` put here. They are never part of the work. */
  provided: string[] = [];
  /** What cleaning leaves: the same, with the folders that `setup` made taken whole. */
  spared: string[] = [];

  constructor(repository: Repository, leases: Leases, name: string) {
    this.#repository = repository;
    this.#leases = leases;
    this.directory = join(repository.poolFolder, name);
    this.notes = `${this.directory}.notes`;
  }

  /** The arguments and variables that make git act on this checkout. */
  get gitContext(): { args: string[]; env: Record<string, string> } {
    return { args: SETTINGS, env: { GIT_INDEX_FILE: join(this.#gitFolder, 'hive-index') } };
  }

  git(args: string[], options?: GitOptions): Promise<string> {
    return git(this.directory, [...SETTINGS, ...args], { ...options, env: this.gitContext.env });
  }

  /** Ties the folder to its git data again, whatever was done to either. False if one of them is gone. */
  reattach(): boolean {
    const [link, saved] = [join(this.directory, '.git'), join(this.notes, 'link')];
    if (!existsSync(this.directory) || !existsSync(saved)) return false;
    this.#gitFolder = readFileSync(saved, 'utf8');
    if (!existsSync(join(this.#gitFolder, 'hive-checkout'))) return false;
    if (readFileSync(join(this.#gitFolder, 'hive-checkout'), 'utf8') !== this.directory) return false;
    remove(link);
    writeFileSync(link, `gitdir: ${this.#gitFolder}\n`);
    for (const leftover of LEFTOVERS) remove(join(this.#gitFolder, leftover));
    return true;
  }

  /** Makes the tracked files those of `commit`. */
  async moveTo(commit: string): Promise<void> {
    if (!this.reattach()) await this.#create(commit);
    const checkOut = (): Promise<string> =>
      this.git(['checkout', '--quiet', '--force', '--detach', '--no-recurse-submodules', commit]);
    // A crash can leave a checkout damaged; a new one shows whether that was the cause.
    await checkOut().catch(() => this.#create(commit).then(checkOut));
    await updateSubmodules(this.directory, join(this.#repository.gitFolder, 'modules'), this.gitContext.env);
    this.shareIndex();
  }

  /** Makes `commit` the parent of the next commit, and leaves the files alone. */
  async detachAt(commit: string): Promise<void> {
    const head = readFileSync(join(this.#gitFolder, 'HEAD'), 'utf8').trim();
    if (head !== commit) await this.git(['update-ref', '--no-deref', 'HEAD', commit]);
  }

  /** Removes untracked files, apart from those spared. */
  async clean({ ignoredToo }: { ignoredToo: boolean }): Promise<void> {
    const spared = this.spared.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
    await this.git(['clean', '-ffdq', ...(ignoredToo ? ['-x'] : []), ...spared]);
  }

  /** Lets `git status` tell an agent the truth. */
  shareIndex(): void {
    const [own, shared] = [join(this.#gitFolder, 'hive-index'), join(this.#gitFolder, 'index')];
    copyFileSync(own, shared);
    // By the index's time, git knows which files may have changed without their own time showing it.
    const { atime, mtime } = statSync(own);
    utimesSync(shared, atime, mtime);
  }

  /** The paths that differ from what Hive last checked out or staged. */
  async changes(untracked: 'all' | 'no' = 'all'): Promise<string[]> {
    return this.reattach() ? (await this.#status(untracked)).map(({ path }) => path) : ['.'];
  }

  /** Stages the files as they are now, and returns their tree. Throws `OversizedError` past the limit. */
  async snapshot(): Promise<string> {
    let entries = await this.#status('all');
    // A repository made inside the checkout would be committed as a link to nowhere.
    const nested = entries.some(({ path }) => path === '.gitmodules')
      ? []
      : entries.filter(({ path }) => path.endsWith('/'));
    for (const { path } of nested) remove(join(this.directory, path, '.git'));
    if (nested.length > 0) entries = await this.#status('all');
    const gone = entries.filter(({ isGone }) => isGone).map(({ path }) => path);
    const changed = entries.filter(({ isGone }) => !isGone).map(({ path }) => path.replace(/\/$/, ''));
    const sizes = changed.map((path) => lstatSync(join(this.directory, path)).size);
    if (sizes.reduce((total, size) => total + size, 0) > MAX_CHANGE_MEGABYTES * 1_000_000) {
      const largest = changed[sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)))];
      throw new OversizedError(
        `The changed files pass the limit of ${MAX_CHANGE_MEGABYTES} MB. The largest is ${largest}.`,
      );
    }
    // Removals first and by force, since a file or a link may now stand where their folder was.
    await this.#stage('--force-remove', gone);
    await this.#stage('--add', changed);
    return this.git(['write-tree']);
  }

  /** Notes that an agent is changing the files, so that its edits can be saved if Hive dies. */
  startEditing({ base, tree }: Origin): void {
    writeFileSync(join(this.notes, 'editing'), [base, tree, ...this.provided].join('\0'));
  }

  stopEditing(): void {
    remove(join(this.notes, 'editing'));
  }

  /** Where the edits started that a dead process left here, if it left any. */
  editing(): Origin | undefined {
    const file = join(this.notes, 'editing');
    if (!existsSync(file) || !this.reattach()) return undefined;
    const [base, tree, ...provided] = fields(readFileSync(file, 'utf8'));
    this.provided = provided;
    return base && tree ? { base, tree } : undefined;
  }

  destroy(): void {
    if (this.reattach()) remove(this.#gitFolder);
    remove(this.directory);
    remove(this.notes);
    this.provided = [];
    this.spared = [];
  }

  async #stage(how: string, paths: string[]): Promise<void> {
    if (paths.length > 0)
      await this.git(['update-index', how, '--replace', '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
  }

  async #status(untracked: 'all' | 'no'): Promise<{ path: string; isGone: boolean }[]> {
    const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', `-u${untracked}`];
    const provided = new Set(this.provided.map((path) => path.replace(/\/$/, '')));
    const isProvided = (path: string): boolean =>
      BY_PRODUCTS.test(path) ||
      path.split('/').some((_, depth, parts) => provided.has(parts.slice(0, depth + 1).join('/')));
    return fields(await this.git(status))
      .filter((entry) => (entry.startsWith('??') ? !isProvided(entry.slice(3)) : entry[1] !== ' '))
      .map((entry) => ({ path: entry.slice(3), isGone: entry[1] === 'D' }));
  }

  async #create(commit: string): Promise<void> {
    this.destroy();
    mkdirSync(this.notes, { recursive: true });
    const add = [
      'worktree',
      'add',
      '--quiet',
      '--force',
      '--force',
      '--detach',
      '--no-checkout',
      this.directory,
      commit,
    ];
    // Git trips over a worktree that another process is still adding.
    await this.#leases.exclusively('worktrees', () => git(this.#repository.root, [...SETTINGS, ...add]));
    this.#gitFolder = await git(this.directory, ['rev-parse', '--absolute-git-dir']);
    writeFileSync(join(this.#gitFolder, 'hive-checkout'), this.directory);
    writeFileSync(join(this.notes, 'link'), this.#gitFolder);
  }
}
