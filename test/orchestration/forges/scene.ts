import { Project } from '../../support/project.ts';

let repositories = 0;

/** A project whose `origin` is a new repository on the server. Only Hive's token opens it. */
export async function onForge(server, options = {}) {
  const forge = await server.createRepository(`repo-${++repositories}`);
  const project = new Project({ ...options, env: { ...forge.env, ...options.env } });
  const header = `Authorization: Basic ${btoa(`owner:${forge.token}`)}`;
  const remoteGit = Object.assign((...args) => project.git('-c', `http.extraHeader=${header}`, ...args), { header });
  project.git('remote', 'add', 'origin', forge.url);
  remoteGit('push', '-q', 'origin', 'main');
  await forge.ready?.();
  return {
    project,
    forge,
    remoteGit,
    issue: (user, title, body = '') => forge.api(user, 'POST', '/issues', { title, body }),
    get: (path) => forge.api('owner', 'GET', path),
    tip: (branch) => remoteGit('ls-remote', 'origin', `refs/heads/${branch}`).split('\t')[0],
  };
}
