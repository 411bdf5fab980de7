import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { TOKEN_VARIABLES } from '../../base/process/withheld.ts';
import { UsageError } from '../../core/errors.ts';
import { type Address, isGitHubCloud } from './address.ts';

const GH_TIMEOUT_MS = 30_000;

/** As with `gh`, the token for github.com is never sent to another host. */
export async function findToken({ type, site }: Address): Promise<string> {
  const names = TOKEN_VARIABLES[type === 'github' && !isGitHubCloud(site) ? 'enterprise' : type];
  const given = names.map((name) => process.env[name]?.trim()).find(Boolean);
  if (given) return given;
  const { host } = new URL(site);
  if (type !== 'github') throw new UsageError(`There is no token for ${host}. Set ${names[0]}.`);
  const asking = promisify(execFile)('gh', ['auth', 'token', '--hostname', host], { timeout: GH_TIMEOUT_MS });
  const stored = await asking.then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );
  if (stored) return stored;
  throw new UsageError(`There is no token for ${host}. Set ${names[0]}, or run "gh auth login --hostname ${host}".`);
}
