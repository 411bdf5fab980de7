import { git } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import type { Address } from './address.ts';

/** Apart from the user's own remote branches, on which their "push --force-with-lease" relies. */
const FETCHED = 'refs/hive/remote';

/** The git side of a forge. No hook runs here, since it would see the token. */
export class Remote {
  readonly #root: string;
  readonly #name: string;
  readonly #env: Record<string, string>;

  constructor(root: string, { remote, site }: Address, token: string) {
    const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
    // In the environment, since arguments are public. The empty value drops a header that CI has configured.
    const settings = [
      [`http.${site}/.extraHeader`, ''],
      [`http.${site}/.extraHeader`, header],
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', '60'],
    ];
    const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
    const variables = settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]);
    this.#root = root;
    this.#name = remote;
    this.#env = {
      ...Object.fromEntries(variables),
      GIT_CONFIG_COUNT: `${first + settings.length}`,
      GIT_TERMINAL_PROMPT: '0',
    };
  }

  async fetch(): Promise<void> {
    const options = [
      '--quiet',
      '--prune',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--refmap=',
    ];
    await git(this.#root, ['fetch', ...options, '--', this.#name, `+refs/heads/*:${FETCHED}/*`], { env: this.#env });
  }

  /** As of the last fetch or push. */
  tip(branch: string): Promise<string | undefined> {
    return resolveCommit(this.#root, `${FETCHED}/${branch}`);
  }

  /** All or nothing, and only if the branch is still at `expected`. */
  async push(commit: string, branch: string, expected: string | undefined, refs: string[]): Promise<void> {
    const options = [
      '--quiet',
      '--atomic',
      '--no-follow-tags',
      `--force-with-lease=refs/heads/${branch}:${expected ?? ''}`,
    ];
    const refspecs = [`${commit}:refs/heads/${branch}`, ...refs.map((ref) => `+${ref}:${ref}`)];
    await git(this.#root, ['push', ...options, '--', this.#name, ...refspecs], { env: this.#env });
    await git(this.#root, ['update-ref', `${FETCHED}/${branch}`, commit]);
  }
}
