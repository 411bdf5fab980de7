import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { vi } from 'vitest';
import { restActions } from '../../../orchestration/forges/rest-actions.ts';
import { bareEnvironment } from '../../../support/environment.ts';
import { hostEnvironment } from '../../../support/host.ts';
import { program } from '../../support/conda.ts';
import { freePort } from '../../support/port.ts';

const settings = (home, port) => `
RUN_MODE = prod
WORK_PATH = ${home}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[oauth2]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on loopback, whose pages hold two items. Hive's token has only the scopes that the docs name. */
export async function startGitea() {
  const bin = await program('gitea');
  const home = mkdtempSync(join(tmpdir(), 'gitea-'));
  const port = await freePort();
  const site = `http://127.0.0.1:${port}`;
  writeFileSync(join(home, 'app.ini'), settings(home, port));
  const env = { ...bareEnvironment(home, hostEnvironment.PATH), GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: 'true' };
  const gitea = (...args) => execa(bin, ['-c', join(home, 'app.ini'), ...args], { cwd: home, env, extendEnv: false });
  await gitea('migrate');
  const tokens = {};
  for (const user of ['owner', 'writer', 'reader']) {
    const who = ['--username', user, '--password', 'dummy-password', '--email', `${user}@example.com`];
    const token = ['--must-change-password=false', '--access-token', '--access-token-scopes', 'all'];
    tokens[user] = (await gitea('admin', 'user', 'create', ...who, ...token)).stdout.match(/[0-9a-f]{40}/)[0];
  }
  const server = gitea('web');
  const ended = server.catch((error) => error);
  const stop = () => server.kill('SIGKILL') && ended;
  await vi
    .waitFor(() => fetch(`${site}/api/v1/version`), { timeout: 60_000, interval: 200 })
    .catch(async () => {
      stop();
      throw await ended;
    });

  async function call(user, method, path, body) {
    const headers = { authorization: `token ${tokens[user]}`, 'content-type': 'application/json' };
    const response = await fetch(`${site}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  async function createToken(name, scopes) {
    const headers = { authorization: `Basic ${btoa('owner:dummy-password')}`, 'content-type': 'application/json' };
    const body = JSON.stringify({ name, scopes });
    return (await (await fetch(`${site}/api/v1/users/owner/tokens`, { method: 'POST', headers, body })).json()).sha1;
  }
  const forHive = {
    owner: await createToken('hive', ['write:repository', 'write:issue']),
    readOnly: await createToken('read', ['read:repository', 'read:issue']),
    reader: tokens.reader,
  };

  async function createRepository(name) {
    const api = (user, method, path, body) => call(user, method, `/repos/owner/${name}${path}`, body);
    await call('owner', 'POST', '/user/repos', { name, private: true, default_branch: 'main' });
    await api('owner', 'PUT', '/collaborators/writer', { permission: 'write' });
    await api('owner', 'PUT', '/collaborators/reader', { permission: 'read' });
    const label = await api('owner', 'POST', '/labels', { name: 'hive', color: '#ffcc00' });
    return {
      url: `${site}/owner/${name}.git`,
      ...restActions(api),
      variable: 'GITEA_TOKEN',
      tokens: forHive,
      fork: async () => (await api('reader', 'POST', '/forks', {})).clone_url,
      label: (user, issue) => api(user, 'POST', `/issues/${issue}/labels`, { labels: [label.id] }),
      review(user, pull, body, lines = []) {
        const comments = lines.map(({ line, ...rest }) => ({ ...rest, new_position: line }));
        return api(user, 'POST', `/pulls/${pull}/reviews`, { event: 'COMMENT', body, comments });
      },
      failCi: (_pull, commit, context, description) =>
        api('owner', 'POST', `/statuses/${commit}`, { state: 'failure', context, description }),
      // Gitea refuses until it has looked for conflicts.
      merge: (pull) =>
        vi.waitFor(() => api('writer', 'POST', `/pulls/${pull}/merge`, { Do: 'squash' }), {
          timeout: 30_000,
          interval: 300,
        }),
      /** It learns of a first push in the background. */
      ready: () => vi.waitFor(() => api('owner', 'GET', '/branches/main'), { timeout: 30_000, interval: 200 }),
    };
  }
  return { createRepository, stop };
}
