import { randomUUID } from 'node:crypto';
import { digest } from '../../base/text/digest.ts';
import { receiptRefs } from '../../services/receipts/storage.ts';
import { type GitOptions, git, tryGit } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { type Address, gitUrlOf } from './address.ts';

const FETCH = [
  'fetch',
  '--quiet',
  '--prune',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--refmap=',
];
const PUSH = ['push', '--quiet', '--no-follow-tags'];

/** Apart from the user's own remote branches, on which their "push --force-with-lease" relies. */
function fetchedRefs(upstream?: string): string {
  return upstream ? `refs/hive/upstream/${digest(upstream).slice(0, 8)}` : 'refs/hive/remote';
}

/** Has git send `header` to these URLs. It goes in the environment, since arguments are public. */
function environmentFor(urls: string[], header: string): Record<string, string> {
  const settings = [
    // The empty value drops a header that CI has configured.
    ...urls.flatMap((url) => ['', header].map((value) => [`http.${url}.extraHeader`, value])),
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '60'],
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${first + settings.length}`, GIT_TERMINAL_PROMPT: '0' };
}

/** The git side of a forge. No hook runs here, since it would see the token. */
export class Remote {
  readonly #root: string;
  readonly #address: Address;
  readonly #options: GitOptions;
  readonly #lfsOptions: GitOptions;

  constructor(root: string, address: Address, token: string, signal?: AbortSignal) {
    const { type, site, path, remoteUrl } = address;
    const user = type === 'gitlab' ? 'oauth2' : 'x-access-token';
    const header = `Authorization: Basic ${Buffer.from(`${user}:${token}`).toString('base64')}`;
    // Uploads, and all of LFS over ssh, get a header from the forge, and servers refuse a second one.
    const lfsPaths = /^http/i.test(remoteUrl) ? ['objects/batch', 'locks'] : [];
    const lfsUrls = lfsPaths.map((end) => `${site}/${path}.git/info/lfs/${end}`);
    this.#root = root;
    this.#address = address;
    this.#options = { env: environmentFor([`${site}/`], header), signal };
    this.#lfsOptions = { env: environmentFor(lfsUrls, header), signal };
  }

  /** Fetches the remote's branches, and those of `upstream` if it is given. */
  async fetch(upstream?: string): Promise<void> {
    await this.#git([...FETCH, '--', this.#address.remote, `+refs/heads/*:${fetchedRefs()}/*`]);
    if (!upstream) return;
    await this.#git([...FETCH, '--', gitUrlOf(this.#address, upstream), `+refs/heads/*:${fetchedRefs(upstream)}/*`]);
  }

  /** As of the last fetch or push. */
  tip(branch: string, upstream?: string): Promise<string | undefined> {
    return resolveCommit(this.#root, `${fetchedRefs(upstream)}/${branch}`);
  }

  /** The branches that have the commit, as of the last fetch. */
  async branchesWith(commit: string, upstream?: string): Promise<string[]> {
    const prefix = `${fetchedRefs(upstream)}/`;
    const refs = await git(this.#root, ['for-each-ref', '--format=%(refname)', '--contains', commit, prefix]);
    return refs.split('\n').flatMap((ref) => ref.slice(prefix.length) || []);
  }

  /** Pushes only if the branch is still at `expected`. */
  async pushBranch(commit: string, branch: string, expected: string | undefined): Promise<void> {
    const lease = `--force-with-lease=refs/heads/${branch}:${expected ?? ''}`;
    await this.#git([...PUSH, lease, '--', this.#address.remote, `${commit}:refs/heads/${branch}`]);
    await git(this.#root, ['update-ref', `${fetchedRefs()}/${branch}`, commit]);
  }

  /** Uploads the LFS objects of the commits after `base`, which git-lfs otherwise does in its pre-push hook. */
  async pushLfsObjects(base: string, commit: string): Promise<void> {
    const attributes = await tryGit(this.#root, ['grep', '-q', 'filter=lfs', commit, '--', ':(glob)**/.gitattributes']);
    if (attributes.code !== 0) return;
    const search = [
      'log',
      '-1',
      '--format=%H',
      '--text',
      '--no-textconv',
      '-G^oid sha256:',
      `${base}..${commit}`,
      '--',
    ];
    if (await git(this.#root, search))
      await git(this.#root, ['lfs', 'push', this.#address.remote, commit], this.#lfsOptions);
  }

  /** Pushes the run's own receipt, and the tree's unless the remote has one, which may be someone else's. */
  async pushReceipts(tree: string, run: string): Promise<void> {
    const { remote } = this.#address;
    const [treeRef = ''] = receiptRefs(tree);
    const local = await git(this.#root, ['for-each-ref', '--format=%(refname)', ...receiptRefs(tree, run)]);
    const isTaken = Boolean(await this.#git(['ls-remote', '--', remote, treeRef]));
    const refs = local.split('\n').filter((ref) => ref && !(ref === treeRef && isTaken));
    const refspecs = refs.map((ref) => `${ref === treeRef ? '' : '+'}${ref}:${ref}`);
    if (refspecs.length > 0) await this.#git([...PUSH, '--', remote, ...refspecs]);
  }

  /** Pushes a ref to a blob, as a receipt is one, and deletes it again. Throws if the remote refuses. */
  async tryReceiptRef(): Promise<void> {
    const blob = await git(this.#root, ['hash-object', '-w', '--stdin'], { input: '{}\n' });
    const ref = `refs/hive/doctor/${randomUUID()}`;
    for (const source of [blob, '']) await this.#git([...PUSH, '--', this.#address.remote, `${source}:${ref}`]);
  }

  #git(args: string[]): Promise<string> {
    return git(this.#root, args, this.#options);
  }
}
