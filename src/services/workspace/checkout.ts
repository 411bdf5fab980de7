import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import type { Work } from '../../core/schemas/facts.ts';
import { readIfPresent, remove } from './files.ts';
import { fields, type GitOptions, git } from './git.ts';
import { gitFolderOf } from './git-folders.ts';
import { handOverObjects } from './objects.ts';
import { isRecorded, linkedWorktrees, notesOf, record, removeRecords } from './records.ts';
import type { Repository } from './repository.ts';
import { isSparse, type Source, type Sources } from './source.ts';
import { type Change, oversized } from './status.ts';
import { findSubmoduleEdits, type SubmoduleEdit } from './submodule-edits.ts';
import { checkOutSubmodules, keepFetched, type Submodule } from './submodules.ts';
import { copyIndex, SETTINGS, WorkTree } from './work-tree.ts';

/** Never work, even in a new project that has no .gitignore yet. */
const BY_PRODUCTS = /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.venv)\//;
/** Many projects' hooks forbid commits on these branches, and their names carry no ticket. */
const TRUNK = /^(main|master|trunk|dev|develop|development)$/;

type Origin = Pick<Work, 'base' | 'tree'>;

/** Names the settings that decide how files are written. Git does not write them again when these change. */
function layoutOf(source: Source): string {
  const converting = source.settings.filter(({ key }) => /^(filter\.|core\.(autocrlf|eol|symlinks)$)/.test(key));
  return digest([isSparse(source), converting, readIfPresent(join(source.commonFolder, 'info/attributes'))]);
}

/**
 * A folder for agents or checks. Its `.git` is a repository of its own, which is made anew for each use.
 * Hive reads the files through an index in its notes, so nothing that an agent does with git changes what Hive sees.
 */
export class Checkout {
  readonly directory: string;
  /** Hive's notes on this checkout, outside it. */
  readonly notes: string;
  readonly #repository: Repository;
  readonly #sources: Sources;
  readonly #index: string;
  #submodules: Submodule[] = [];
  /** Paths that `setup` and `copy` put here. They are never part of the work. */
  provided: string[] = [];
  /** What cleaning leaves: the same, with the folders that `setup` made taken whole. */
  spared: string[] = [];
  /** The files that the last snapshot left out for their size, the largest first. */
  leftOut: string[] = [];

  constructor(repository: Repository, sources: Sources, directory: string) {
    this.#repository = repository;
    this.#sources = sources;
    this.directory = directory;
    this.notes = notesOf(directory);
    this.#index = join(this.notes, 'index');
  }

  /** No agent is ever in such a checkout. */
  get isForChecks(): boolean {
    return basename(this.directory).startsWith('check-');
  }

  get hasSubmodules(): boolean {
    return this.#submodules.length > 0;
  }

  /** Runs git in the checkout's own repository, with Hive's index. For reading: objects that it writes stay there. */
  git(args: string[], options?: GitOptions): Promise<string> {
    const env = { ...options?.env, GIT_INDEX_FILE: this.#index };
    return git(this.directory, ['--git-dir=.git', ...SETTINGS, ...args], { ...options, env });
  }

  /** Makes the checkout readable again, whatever a killed process left. False if it or Hive's notes are gone. */
  reattach(): boolean {
    const { gitFolder } = this.#repository;
    if (!existsSync(this.directory)) return false;
    if (!isRecorded(gitFolder, this.directory)) this.#takeOverWorktree();
    remove(`${this.#index}.lock`);
    return isRecorded(gitFolder, this.directory) && existsSync(this.#index);
  }

  /** Makes the tracked files those of `commit`, with new git data. */
  async moveTo(commit: string): Promise<void> {
    const files = await this.#files();
    const layout = layoutOf(files.source);
    if (!this.reattach() || readIfPresent(join(this.notes, 'layout')) !== layout) this.#create(layout);
    const head = /^([\da-f]{40}|[\da-f]{64})$/.test(commit)
      ? commit
      : await git(this.#repository.root, ['rev-parse', `${commit}^{commit}`]);
    // A crash can leave a checkout damaged; a new one shows whether that was the cause.
    await files.checkOut(head).catch(() => {
      this.#create(layout);
      return files.checkOut(head);
    });
    keepFetched(this.directory, this.notes);
    files.resetRepository({ commit: head, branch: this.#branchFor(files.source.branch) }, this.#repository.hooksFolder);
    this.#submodules = await checkOutSubmodules(files, { sources: this.#sources, notes: this.notes });
  }

  /** Drops whatever an agent did to the git data. `moveTo` or `resetRepository` must follow. */
  dropRepository(): void {
    if (existsSync(this.directory)) remove(join(this.directory, '.git'));
  }

  /** Makes new git data whose HEAD is `commit`, and leaves the files and the submodules alone. */
  async resetRepository(commit: string): Promise<void> {
    const files = await this.#files();
    files.resetRepository({ commit, branch: this.#branchFor(files.source.branch) }, this.#repository.hooksFolder);
  }

  /** Sets up "git commit" of the last snapshot on `parent`. Hooks see the user's branch, unless that is a trunk. */
  async startCommit(parent: string, runsBranch: string): Promise<void> {
    const files = await this.#files();
    const { branch } = files.source;
    files.resetRepository({ commit: parent, branch: branch && !TRUNK.test(branch) ? branch : runsBranch });
  }

  /** Brings the commit that was just made here into the user's repository, with all that hooks added to it. */
  async takeCommit(): Promise<{ commit: string; tree: string }> {
    const files = await this.#files();
    handOverObjects(join(this.directory, '.git'), files.source);
    files.adoptIndex();
    const [commit = '', tree = ''] = (await this.git(['rev-parse', 'HEAD', 'HEAD^{tree}'])).split('\n');
    return { commit, tree };
  }

  /** Removes untracked files, apart from those spared. */
  async clean({ ignoredToo }: { ignoredToo: boolean }): Promise<void> {
    const spared = this.spared.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
    await (await this.#files()).clean([...(ignoredToo ? ['-x'] : []), ...spared]);
  }

  /** The paths that differ from what Hive last checked out or staged, in submodules too. */
  async changes(untracked: 'all' | 'no' = 'all'): Promise<string[]> {
    if (!this.reattach()) return ['.'];
    const own = (await this.#changes(untracked)).map(({ path }) => path);
    const inside = await findSubmoduleEdits(
      this.#submodules,
      own,
      untracked === 'all' ? this.#workTest() : () => false,
    );
    return [...own, ...inside.flatMap(({ files }) => files)];
  }

  /** The tree of the files as they are now. Files past the size limit are left out. */
  async snapshot(): Promise<string> {
    return (await this.collect()).tree;
  }

  /** Stages the files as they are now. Returns their tree, and what was done in submodules, which it cannot hold. */
  async collect(): Promise<{ tree: string; submoduleEdits: SubmoduleEdit[] }> {
    let changes = await this.#changes('all');
    const repositories = (): string[] => changes.flatMap(({ path }) => (path.endsWith('/') ? path.slice(0, -1) : []));
    // A repository made inside the checkout would be committed as a link to nowhere, unless it is a new submodule.
    if (repositories().length > 0 && !changes.some(({ path }) => path === '.gitmodules')) {
      for (const path of repositories()) remove(join(this.directory, path, '.git'));
      changes = await this.#changes('all');
    }
    const added = repositories().map((path) => ({ path, directory: join(this.directory, path) }));
    const moved = [...changes.filter(({ kind }) => kind === 'submodule'), ...added].map(({ path }) => path);
    const submoduleEdits = await findSubmoduleEdits([...this.#submodules, ...added], moved, this.#workTest());
    const refused = new Set(submoduleEdits.flatMap(({ submodule }) => [submodule, `${submodule}/`]));
    const work = changes.filter(({ path, kind }) => !refused.has(path) || kind === 'removed');
    const tooLarge = new Set(oversized(this.directory, work));
    this.leftOut = [...tooLarge].map(({ path }) => path);
    return { tree: await (await this.#files()).stage(work.filter((change) => !tooLarge.has(change))), submoduleEdits };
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
    const note = readIfPresent(join(this.notes, 'editing'));
    if (note === undefined || !this.reattach()) return undefined;
    const [base, tree, ...provided] = fields(note);
    this.provided = provided;
    return base && tree ? { base, tree } : undefined;
  }

  destroy(): void {
    remove(this.directory);
    remove(this.notes);
    removeRecords(this.#repository.gitFolder, this.directory);
    this.provided = [];
    this.spared = [];
    this.#submodules = [];
  }

  /** A check may compare the change with the trunk, as in "git diff main", so there the trunk stays where the user has it. */
  #branchFor(usersBranch: string | undefined): string | undefined {
    return this.isForChecks && usersBranch && TRUNK.test(usersBranch) ? 'hive/check' : usersBranch;
  }

  async #files(): Promise<WorkTree> {
    const { root } = this.#repository;
    return new WorkTree(this.directory, await this.#sources.get(root, gitFolderOf(root)), this.#index);
  }

  /** Tells whether an untracked file counts. */
  #workTest(): (path: string) => boolean {
    const provided = new Set(this.provided.map((path) => path.replace(/\/$/, '')));
    return (path) =>
      !BY_PRODUCTS.test(path) &&
      !path.split('/').some((_, depth, parts) => provided.has(parts.slice(0, depth + 1).join('/')));
  }

  async #changes(untracked: 'all' | 'no'): Promise<Change[]> {
    const changes = await (await this.#files()).changes(untracked);
    const isWork = this.#workTest();
    return changes.filter(({ kind, path }) => kind !== 'untracked' || isWork(path));
  }

  /** Keeps the index of a linked worktree of Hive 0.1, so that edits in it can be saved, and unlinks the worktree. */
  #takeOverWorktree(): void {
    const { gitFolder } = this.#repository;
    const worktree = linkedWorktrees(gitFolder).find(({ directory }) => directory === this.directory);
    const index = worktree && join(worktree.path, 'hive-index');
    if (!index || !existsSync(index) || !existsSync(this.notes)) return;
    copyIndex(index, this.#index);
    record(gitFolder, this.directory);
    remove(worktree.path);
  }

  #create(layout: string): void {
    this.destroy();
    record(this.#repository.gitFolder, this.directory);
    mkdirSync(this.directory);
    writeFileSync(join(this.notes, 'layout'), layout);
  }
}
