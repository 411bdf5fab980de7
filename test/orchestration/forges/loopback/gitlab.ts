import { startLoopback, tokenOf } from './start.ts';

const shown = ({ iid, description, web_url, state, ...item }) => ({
  ...item,
  number: iid,
  body: description,
  url: web_url,
  isOpen: state === 'opened',
});

/** Its projects are in the nested group "group/team". */
export async function startGitLab() {
  const server = await startLoopback('gitlab', '/api/v4');

  async function createRepository(name) {
    const { id, path_with_namespace } = await server.call('owner', 'POST', '/projects', { name });
    const api = (user, method, path, body) => server.call(user, method, `/projects/${id}${path}`, body);
    const discuss = (user, pull, body, position?) =>
      api(user, 'POST', `/merge_requests/${pull}/discussions`, { body, position });
    return {
      api,
      url: `${server.site}/${path_with_namespace}.git`,
      variable: 'GITLAB_TOKEN',
      tokens: { owner: tokenOf('owner'), readOnly: tokenOf('owner.read'), reader: tokenOf('reader') },
      openIssue: (user, title, description = '') => api(user, 'POST', '/issues', { title, description }),
      editIssue: (user, number, { title, body }) => api(user, 'PUT', `/issues/${number}`, { title, description: body }),
      closeIssue: (number) => api('writer', 'PUT', `/issues/${number}`, { state_event: 'close' }),
      editPull: (number, description) => api('writer', 'PUT', `/merge_requests/${number}`, { description }),
      closePull: (number) => api('writer', 'PUT', `/merge_requests/${number}`, { state_event: 'close' }),
      comment: (user, number, body) => api(user, 'POST', `/issues/${number}/notes`, { body }),
      commentOnPull: discuss,
      issue: async (number) => shown(await api('owner', 'GET', `/issues/${number}`)),
      comments: async (number) =>
        (await api('owner', 'GET', `/issues/${number}/notes`)).filter(({ system }) => !system).map(({ body }) => body),
      pulls: async () => (await api('owner', 'GET', '/merge_requests')).map(shown),
      label: (user, issue) => api(user, 'PUT', `/issues/${issue}`, { add_labels: 'hive' }),
      async review(user, pull, body, lines = []) {
        await discuss(user, pull, body);
        for (const one of lines) await discuss(user, pull, one.body, { new_path: one.path, new_line: one.line });
      },
      failCi: (pull, sha, job, output, isChild?) =>
        api('owner', 'POST', `/test/pipelines/${pull}`, { sha, name: job, output, isChild }),
      merge: (pull) => api('writer', 'PUT', `/merge_requests/${pull}/merge`, { squash: true }),
      fork: async () => `${server.site}/${(await api('reader', 'POST', '/fork')).path_with_namespace}.git`,
    };
  }
  return { ...server, createRepository };
}
