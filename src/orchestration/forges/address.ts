import * as z from 'zod';
import { EnvironmentError, messageOf, UsageError } from '../../core/errors.ts';
import type { ForgeSettings } from '../../services/config/forge-settings.ts';
import { tryGit } from '../../services/workspace/git.ts';
import { fetchWithTimeout } from './clients/requests.ts';

/** Where a repository is on its forge. */
export interface Address {
  type: NonNullable<ForgeSettings['type']>;
  /** The forge's front page, without a last slash. */
  site: string;
  /** Such as "owner/name" or "group/subgroup/name". */
  path: string;
  /** The name of the git remote, and its URL. */
  remote: string;
  remoteUrl: string;
}

interface RemoteUrl {
  origin: string;
  /** The parts of the path, without ".git". */
  parts: string[];
  isHttp: boolean;
}

/** GitHub's own hosts, unlike an Enterprise Server. */
export function isGitHubCloud(site: string): boolean {
  return /^github\.com$|\.ghe\.com$/.test(new URL(site).hostname);
}

function parseRemote(remote: string, text: string): RemoteUrl {
  const spelled = text.includes('://') ? text : text.replace(/^([^/:]{2,}):\/?/, 'ssh://$1/');
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  const parts =
    url?.pathname
      .replace(/(\.git)?\/?$/, '')
      .split('/')
      .filter(Boolean) ?? [];
  if (!url?.hostname || parts.length < 2)
    throw new UsageError(`The remote "${remote}" is not a repository on a forge.`, {
      inTerminal: 'Name another in forge.remote in hive.yaml.',
    });
  // These two hosts offer ssh on port 443.
  const host = url.hostname.toLowerCase().replace(/^ssh\.(?=github\.com$)|^altssh\.(?=gitlab\.com$)/, '');
  const isHttp = url.protocol.startsWith('http');
  return { origin: isHttp ? url.origin : `https://${host}`, parts, isHttp };
}

/** What comes before "owner/name" is the forge's own folder on GitHub and Gitea, but groups on GitLab. */
function locate(
  type: Address['type'],
  { origin, parts, isHttp }: RemoteUrl,
  url?: string,
): Pick<Address, 'site' | 'path'> {
  const given = url?.replace(/\/+$/, '');
  if (type !== 'gitlab') {
    return {
      site: given ?? [origin, ...(isHttp ? parts.slice(0, -2) : [])].join('/'),
      path: parts.slice(-2).join('/'),
    };
  }
  const site = given ?? origin;
  const folder = new URL(`${site}/`).pathname;
  const path = `/${parts.join('/')}`;
  return { site, path: path.slice(isHttp && path.startsWith(folder) ? folder.length : 1) };
}

/** Asks without a token, since the type decides which token the host may see. */
async function detectType(remote: RemoteUrl, url?: string, signal?: AbortSignal): Promise<Address['type']> {
  const { site } = locate('github', remote, url);
  if (isGitHubCloud(site)) return 'github';
  if (new URL(site).hostname === 'gitlab.com') return 'gitlab';
  const ask = async (address: string): Promise<{ status: number; headers: Headers; json: unknown }> => {
    const response = await fetchWithTimeout(signal)(address).catch((error: Error) => {
      throw new EnvironmentError(`Cannot reach ${site}: ${messageOf(error.cause ?? error)}`);
    });
    return { status: response.status, headers: response.headers, json: await response.json().catch(() => null) };
  };
  if (z.object({ version: z.string() }).safeParse((await ask(`${site}/api/v1/version`)).json).success) return 'gitea';
  const meta = await ask(`${site}/api/v3/meta`);
  if (meta.headers.has('x-github-enterprise-version')) return 'github';
  if ((await ask(`${locate('gitlab', remote, url).site}/api/v4/version`)).headers.has('x-gitlab-meta')) return 'gitlab';
  if (meta.status >= 500) throw new EnvironmentError(`${site} answered with ${meta.status}.`);
  throw new UsageError(
    `Cannot tell which forge ${site} is. In hive.yaml, set forge.type to github, gitlab or gitea, and forge.url to its front page.`,
  );
}

export async function findAddress(root: string, settings: ForgeSettings, signal?: AbortSignal): Promise<Address> {
  const { remote = 'origin', url } = settings;
  const { code, stdout } = await tryGit(root, ['remote', 'get-url', '--', remote]);
  if (code !== 0) throw new UsageError(`There is no remote "${remote}". Add it, or set forge.remote in hive.yaml.`);
  const remoteUrl = stdout.trim();
  const parsed = parseRemote(remote, remoteUrl);
  const type = settings.type ?? (await detectType(parsed, url, signal));
  return { type, ...locate(type, parsed, url), remote, remoteUrl };
}

/** The git URL of another repository on the same forge, reached in the same way as the remote. */
export function gitUrlOf({ remoteUrl, path }: Address, other: string): string {
  return `${remoteUrl.slice(0, remoteUrl.lastIndexOf(path))}${other}.git`;
}
