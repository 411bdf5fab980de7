import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const tokenOf = (user) => `dummy-token-of-${user}`;

/** Runs github-api.mjs in a process of its own, since tests block while git talks to it. */
export async function startGitHub() {
  const folder = mkdtempSync(join(tmpdir(), 'github-'));
  const child = fork(new URL('github-api.mjs', import.meta.url), [folder], { execArgv: [] });
  const [site] = await once(child, 'message');

  async function call(user, method, path, body) {
    const headers = { authorization: `token ${tokenOf(user)}`, 'x-from-test': '1', connection: 'close' };
    const response = await fetch(`${site}/api/v3${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  async function createRepository(name) {
    const api = (user, method, path, body) => call(user, method, `/repos/owner/${name}${path}`, body);
    await call('owner', 'POST', '/user/repos', { name });
    return {
      url: `${site}/owner/${name}.git`,
      env: { GH_ENTERPRISE_TOKEN: tokenOf('owner') },
      token: tokenOf('owner'),
      api,
      label: (user, issue) => api(user, 'POST', `/issues/${issue}/labels`, { labels: ['hive'] }),
      review: (user, pull, body, comments = []) =>
        api(user, 'POST', `/pulls/${pull}/reviews`, { event: 'COMMENT', body, comments }),
      failCi: (head_sha, job, summary) =>
        api('owner', 'POST', '/check-runs', { name: job, head_sha, conclusion: 'failure', output: { summary } }),
      merge: (pull) => api('writer', 'PUT', `/pulls/${pull}/merge`, { merge_method: 'squash' }),
    };
  }
  /** Returns how many of the earlier mishaps were not met. */
  async function misbehave(mishaps) {
    child.send(mishaps);
    return (await once(child, 'message'))[0];
  }
  return { createRepository, misbehave, stop: () => child.kill() };
}
