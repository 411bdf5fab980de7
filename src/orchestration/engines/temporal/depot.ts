import { randomBytes } from 'node:crypto';
import { UsageError } from '../../../core/errors.ts';
import { git, HIVE_IDENTITY, tryGit } from '../../../services/workspace/git.ts';
import { type Patience, transfer } from './transfer.ts';

/** A commit, and a ref on the remote that holds it. */
export interface Shelved {
  commit: string;
  ref: string;
}

const PARCEL_FILE = 'parcel.json';
/** Fixed, so that the same parcel is the same commit. */
const PARCEL_STAMP = { ...HIVE_IDENTITY, GIT_AUTHOR_DATE: '@0 +0000', GIT_COMMITTER_DATE: '@0 +0000' };
const PUSH = ['push', '--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];

export function refOf(run: string, kind: 'commits' | 'reports' | 'payloads', name: string): string {
  return `refs/hive/runs/${run}/${kind}/${name}`;
}

/** The git remote that all machines share. Code, reports with their logs, and large payloads travel through it. */
export class Depot {
  readonly #root: string;
  readonly #remote: string;
  readonly #patience: Patience;
  /** The last part of the remote's URL, which is the same over every protocol. */
  readonly name: string;

  private constructor(root: string, remote: string, name: string, patience: Patience = {}) {
    this.#patience = patience;
    this.#root = root;
    this.#remote = remote;
    this.name = name;
  }

  static async open(root: string, remote: string): Promise<Depot> {
    const { code, stdout } = await tryGit(root, ['remote', 'get-url', '--', remote]);
    if (code !== 0) {
      throw new UsageError(
        `Workers get the code through the git remote "${remote}", which this repository lacks. Add it, or set engine.remote.`,
      );
    }
    const path = stdout.trim().replace(/[\\/]*(\.git)?[\\/]*$/i, '');
    return new Depot(root, remote, path.replace(/.*[\\/:]/, '').toLowerCase());
  }

  with(patience: Patience): Depot {
    return new Depot(this.#root, this.#remote, this.name, patience);
  }

  /** Rejects unless this machine may push and delete a ref. A dry run would not meet the remote's hooks. */
  async check(): Promise<void> {
    const run = `check${randomBytes(4).toString('hex')}`;
    await this.push({ commit: await this.pack(''), ref: refOf(run, 'payloads', 'empty') });
    await this.clear(run);
  }

  /** Makes a commit of one file, which also carries `parent` along. */
  async pack(json: string, parent?: string): Promise<string> {
    const blob = await git(this.#root, ['hash-object', '-w', '--stdin'], { input: json });
    const tree = await git(this.#root, ['mktree'], { input: `100644 blob ${blob}\t${PARCEL_FILE}\n` });
    const parents = parent ? ['-p', parent] : [];
    return git(this.#root, ['commit-tree', tree, ...parents, '-m', 'Parcel'], { env: PARCEL_STAMP });
  }

  async unpack(parcel: Shelved): Promise<string> {
    await this.fetch(parcel);
    return git(this.#root, ['cat-file', 'blob', `${parcel.commit}:${PARCEL_FILE}`]);
  }

  async push({ commit, ref }: Shelved): Promise<void> {
    await this.#transfer(PUSH, [`${commit}:${ref}`]);
  }

  async fetch({ commit, ref }: Shelved): Promise<void> {
    // Unlike a look at the commit alone, this notices a fetch that is only half done.
    const whole = await tryGit(this.#root, ['rev-list', '--quiet', '--objects', commit, '--not', '--all']);
    if (whole.code === 0) return;
    await this.#transfer([...FETCH, '--refmap='], [ref]);
  }

  /** Spares later fetches what this commit holds. Where two steps try at once, either may win. */
  async remember(commit: string): Promise<void> {
    await tryGit(this.#root, ['update-ref', 'refs/hive/fetched', commit]);
  }

  async find(ref: string): Promise<Shelved | undefined> {
    const [commit] = (await this.#transfer(['ls-remote'], [ref])).split('\t');
    return commit ? { commit, ref } : undefined;
  }

  /** Removes all of a run's refs from the remote. */
  async clear(run: string): Promise<void> {
    await this.#transfer([...PUSH, '--prune'], [`refs/hive/none/*:refs/hive/runs/${run}/*`]);
  }

  #transfer(command: string[], refs: string[]): Promise<string> {
    return transfer(this.#root, this.#remote, [...command, '--', this.#remote, ...refs], this.#patience);
  }
}
