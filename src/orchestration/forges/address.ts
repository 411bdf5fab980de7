import * as z from 'zod';
import { EnvironmentError, messageOf, UsageError } from '../../core/errors.ts';
import type { ForgeSettings } from '../../services/config/forge-settings.ts';
import { tryGit } from '../../services/workspace/git.ts';

const PROBE_TIMEOUT_MS = 15_000;

/** Where a repository is on its forge. */
export interface Address {
  type: 'github' | 'gitea';
  /** The forge's front page, without a last slash. */
  site: string;
  owner: string;
  repo: string;
  /** The name of the git remote. */
  remote: string;
}

/** GitHub's own hosts, unlike an Enterprise Server. */
export function isGitHubCloud(site: string): boolean {
  return /^github\.com$|\.ghe\.com$/.test(new URL(site).hostname);
}

function parseRemote(remote: string, text: string): Pick<Address, 'site' | 'owner' | 'repo'> {
  const spelled = text.includes('://') ? text : text.replace(/^([^/:]{2,}):\/?/, 'ssh://$1/');
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  const [, prefix, owner, repo] = url?.pathname.match(/^(.*)\/([^/]+)\/([^/]+?)(?:\.git)?\/?$/) ?? [];
  if (!url?.hostname || !owner || !repo) throw new UsageError(`The remote "${remote}" is not a repository on a forge.`);
  const host = url.hostname.toLowerCase().replace(/^ssh\.(?=github\.com$)/, '');
  return { site: url.protocol.startsWith('http') ? `${url.origin}${prefix}` : `https://${host}`, owner, repo };
}

/** Asks without a token, since the type decides which token the host may see. */
async function typeAt(site: string): Promise<Address['type']> {
  if (isGitHubCloud(site)) return 'github';
  const ask = (path: string): Promise<Response> =>
    fetch(`${site}${path}`, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).catch((error: Error) => {
      throw new EnvironmentError(`Cannot reach ${site}: ${messageOf(error.cause ?? error)}`);
    });
  const version = await ask('/api/v1/version');
  if (z.object({ version: z.string() }).safeParse(await version.json().catch(() => null)).success) return 'gitea';
  const meta = await ask('/api/v3/meta');
  await meta.body?.cancel();
  if (meta.headers.has('x-github-enterprise-version')) return 'github';
  if (meta.status >= 500) throw new EnvironmentError(`${site} answered with ${meta.status}.`);
  throw new UsageError(`Cannot tell which forge ${site} is. Set forge.type in hive.yaml to github or gitea.`);
}

export async function findAddress(root: string, { remote = 'origin', type, url }: ForgeSettings): Promise<Address> {
  const { code, stdout } = await tryGit(root, ['remote', 'get-url', '--', remote]);
  if (code !== 0) throw new UsageError(`There is no remote "${remote}". Add it, or set forge.remote in hive.yaml.`);
  const parsed = parseRemote(remote, stdout.trim());
  const site = url?.replace(/\/+$/, '') ?? parsed.site;
  return { ...parsed, site, remote, type: type ?? (await typeAt(site)) };
}
