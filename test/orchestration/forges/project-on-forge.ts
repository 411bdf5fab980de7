import { Project } from '../../support/project.ts';

let repositories = 0;

/** A project whose `origin` is a new repository on the server. Only a token opens it. */
export async function projectOnForge(server, options = {}) {
  const forge = await server.createRepository(`repo-${++repositories}`);
  const project = new Project({ ...options, env: { [forge.variable]: forge.tokens.owner, ...options.env } });
  const header = () => `Authorization: Basic ${btoa(`owner:${project.env[forge.variable] ?? forge.tokens.owner}`)}`;
  const remoteGit = (...args) => project.git('-c', `http.extraHeader=${header()}`, ...args);
  const remoteRef = (ref, remote = 'origin') => remoteGit('ls-remote', remote, ref).split('\t')[0];
  const tip = (branch, remote?) => remoteRef(`refs/heads/${branch}`, remote);
  project.git('remote', 'add', 'origin', forge.url);
  remoteGit('push', '-q', 'origin', 'main');
  await forge.ready?.();
  return {
    project,
    forge,
    header,
    remoteGit,
    remoteRef,
    tip,
    /** Makes `origin` a fork that belongs to `reader`, who may not write to its parent. */
    async moveToFork() {
      project.git('remote', 'set-url', 'origin', await forge.fork());
      project.env[forge.variable] = forge.tokens.reader;
    },
    /** Pushes a commit as a person would, and returns it. */
    pushAsPerson(branch, files) {
      project.git('checkout', '-q', '--detach', tip(branch));
      project.write(files);
      const commit = project.commit('A change by a person');
      remoteGit('push', '-q', 'origin', `HEAD:refs/heads/${branch}`);
      project.git('checkout', '-q', 'main');
      return commit;
    },
  };
}
