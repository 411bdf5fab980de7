import { restActions } from '../rest-actions.ts';
import { startLoopback, tokenOf } from './start.ts';

/** Hive's token is a fine-grained one. */
export async function startGitHub() {
  const server = await startLoopback('github', '/api/v3');

  async function createRepository(name) {
    const api = (user, method, path, body) => server.call(user, method, `/repos/owner/${name}${path}`, body);
    await server.call('owner', 'POST', '/user/repos', { name });
    return {
      ...restActions(api),
      url: `${server.site}/owner/${name}.git`,
      variable: 'GH_ENTERPRISE_TOKEN',
      tokens: {
        owner: tokenOf('owner.fine'),
        readOnly: tokenOf('owner.read'),
        reader: tokenOf('reader'),
        classic: tokenOf('owner'),
      },
      label: (user, issue) => api(user, 'POST', `/issues/${issue}/labels`, { labels: ['hive'] }),
      review: (user, pull, body, comments = []) =>
        api(user, 'POST', `/pulls/${pull}/reviews`, { event: 'COMMENT', body, comments }),
      failCi: (_pull, head_sha, job, output) =>
        api('owner', 'POST', '/test/workflow-runs', { head_sha, name: job, output }),
      merge: (pull) => api('writer', 'PUT', `/pulls/${pull}/merge`, { merge_method: 'squash' }),
      fork: async () => `${server.site}/${(await api('reader', 'POST', '/forks')).full_name}.git`,
    };
  }
  return { ...server, createRepository };
}
