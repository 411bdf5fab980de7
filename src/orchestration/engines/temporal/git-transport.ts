import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvironmentError, messageOf, UsageError } from '../../../core/errors.ts';
import { git, HIVE_IDENTITY, tryGit } from '../../../services/workspace/git.ts';
import type { RemoteCommit } from './messages.ts';

/** How a transfer waits for a remote that is slow or away. */
export interface TransferOptions {
  /** How long to keep trying, beyond a few quick tries. */
  retryMs?: number;
  /** A transfer has a few more seconds after it fires, so that a stopped step can still be reported. */
  signal?: AbortSignal;
  onDelay?(text: string): void;
}

const JSON_FILE = 'parcel.json';
/** The dates are fixed, so that the same JSON makes the same commit. */
const FIXED_IDENTITY = { ...HIVE_IDENTITY, GIT_AUTHOR_DATE: '@0 +0000', GIT_COMMITTER_DATE: '@0 +0000' };
const PUSH = ['push', '--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
const REFUSAL = /\[(remote )?rejected\]|couldn't find remote ref/;
const PAUSES_MS = [100, 1000, 3000];
const SLOW_MS = 10_000;
const GRACE_MS = 5000;
const LIMIT_MINUTES = 10;

export function refOf(run: string, kind: 'commits' | 'reports' | 'payloads', name: string): string {
  return `refs/hive/runs/${run}/${kind}/${name}`;
}

/** Moves commits and JSON documents between the machines, through the git remote that they share. */
export class GitTransport {
  readonly #root: string;
  readonly #remote: string;
  readonly #options: TransferOptions;
  /** The last part of the remote's URL, which is the same over every protocol. */
  readonly name: string;

  private constructor(root: string, remote: string, name: string, options: TransferOptions = {}) {
    this.#root = root;
    this.#remote = remote;
    this.#options = options;
    this.name = name;
  }

  static async open(root: string, remote: string): Promise<GitTransport> {
    const { code, stdout } = await tryGit(root, ['remote', 'get-url', '--', remote]);
    if (code !== 0) {
      throw new UsageError(
        `Workers get the code through the git remote "${remote}", which this repository lacks. Add it, or set engine.remote.`,
      );
    }
    const path = stdout.trim().replace(/[\\/]*(\.git)?[\\/]*$/i, '');
    return new GitTransport(root, remote, path.replace(/.*[\\/:]/, '').toLowerCase());
  }

  with(options: TransferOptions): GitTransport {
    return new GitTransport(this.#root, this.#remote, this.name, options);
  }

  /** Rejects unless this machine may push and delete a ref. A dry run would not meet the remote's hooks. */
  async check(): Promise<void> {
    const run = `check${randomBytes(4).toString('hex')}`;
    await this.push({ commit: await this.commitJson(''), ref: refOf(run, 'payloads', 'empty') });
    await this.deleteRefsOf(run);
  }

  /** Makes a commit that holds only the JSON. Pushing it also pushes `parent`. */
  async commitJson(json: string, parent?: string): Promise<string> {
    const blob = await git(this.#root, ['hash-object', '-w', '--stdin'], { input: json });
    const tree = await git(this.#root, ['mktree'], { input: `100644 blob ${blob}\t${JSON_FILE}\n` });
    const parents = parent ? ['-p', parent] : [];
    return git(this.#root, ['commit-tree', tree, ...parents, '-m', 'Parcel'], { env: FIXED_IDENTITY });
  }

  async fetchJson(source: RemoteCommit): Promise<string> {
    await this.fetch(source);
    return git(this.#root, ['cat-file', 'blob', `${source.commit}:${JSON_FILE}`]);
  }

  async push({ commit, ref }: RemoteCommit): Promise<RemoteCommit> {
    await this.#transfer(PUSH, `${commit}:${ref}`);
    return { commit, ref };
  }

  async fetch({ commit, ref }: RemoteCommit): Promise<void> {
    // Unlike a look at the commit alone, this notices a fetch that is only half done.
    const whole = await tryGit(this.#root, ['rev-list', '--quiet', '--objects', commit, '--not', '--all']);
    if (whole.code !== 0) await this.#transfer([...FETCH, '--refmap='], ref);
  }

  async find(ref: string): Promise<RemoteCommit | undefined> {
    const [commit] = (await this.#transfer(['ls-remote'], ref)).split('\t');
    return commit ? { commit, ref } : undefined;
  }

  async deleteRefsOf(run: string): Promise<void> {
    await this.#transfer([...PUSH, '--prune'], `refs/hive/none/*:refs/hive/runs/${run}/*`);
  }

  async #transfer(command: string[], refspec: string): Promise<string> {
    const { signal, onDelay } = this.#options;
    const name = `The remote "${this.#remote}"`;
    const over = new AbortController();
    const timers = [
      setTimeout(() => onDelay?.(`${name} is slow or away. Hive waits for it.`), SLOW_MS),
      setTimeout(() => over.abort(`no answer in ${LIMIT_MINUTES} minutes`), LIMIT_MINUTES * 60_000),
    ];
    const hurry = (): void => void timers.push(setTimeout(() => over.abort('no answer in time'), GRACE_MS));
    if (signal?.aborted) hurry();
    signal?.addEventListener('abort', hurry);
    try {
      return await this.#retry([...command, '--', this.#remote, refspec], over.signal);
    } catch (error) {
      throw new EnvironmentError(`${name}: ${over.signal.reason ?? messageOf(error)}`);
    } finally {
      signal?.removeEventListener('abort', hurry);
      for (const timer of timers) clearTimeout(timer);
    }
  }

  async #retry(args: string[], signal: AbortSignal): Promise<string> {
    for (let tries = 0, until = Date.now() + (this.#options.retryMs ?? 0); ; tries++) {
      try {
        return await git(this.#root, args, { env: { GIT_TERMINAL_PROMPT: '0' }, signal });
      } catch (error) {
        if (tries >= PAUSES_MS.length && (Date.now() >= until || REFUSAL.test(messageOf(error)))) throw error;
        await sleep(PAUSES_MS[tries] ?? PAUSES_MS.at(-1), undefined, { signal });
      }
    }
  }
}
