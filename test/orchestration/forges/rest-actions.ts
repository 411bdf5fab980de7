/** What tests do and read alike on GitHub and Gitea. GitLab's counterpart is in loopback/gitlab.ts. */
export function restActions(api) {
  const get = (path) => api('owner', 'GET', path);
  const shown = ({ html_url, state, ...item }) => ({ ...item, url: html_url, isOpen: state === 'open' });
  const comment = (user, number, body) => api(user, 'POST', `/issues/${number}/comments`, { body });
  return {
    api,
    openIssue: (user, title, body = '') => api(user, 'POST', '/issues', { title, body }),
    editIssue: (user, number, fields) => api(user, 'PATCH', `/issues/${number}`, fields),
    closeIssue: (number) => api('writer', 'PATCH', `/issues/${number}`, { state: 'closed' }),
    editPull: (number, body) => api('writer', 'PATCH', `/pulls/${number}`, { body }),
    closePull: (number) => api('writer', 'PATCH', `/pulls/${number}`, { state: 'closed' }),
    comment,
    commentOnPull: comment,
    issue: async (number) => shown(await get(`/issues/${number}`)),
    comments: async (number) => (await get(`/issues/${number}/comments`)).map(({ body }) => body),
    pulls: async () => (await get('/pulls?state=all')).map(shown).sort((a, b) => a.number - b.number),
  };
}
