// What both loopback forges keep: bare repositories, and who may write to them.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const [, folder] = process.argv.slice(2);
export const repositories = new Map();
/** The logs of CI jobs, by the job's id as text. */
export const logs = new Map();
export const USERS = ['owner', 'writer', 'reader'];
let ids = 0;

export function refuse(status, message) {
  throw Object.assign(new Error(message), { status });
}

/** Appends an entry with a new id, and returns it. */
/** A second later each time, so that no two things happen at once. */
export const now = () => new Date(Date.UTC(2026, 0, 1, 0, 0, ++ids)).toISOString();
export const added = (list, entry) => list[list.push({ id: ++ids, created_at: now(), ...entry }) - 1];

const folderOf = ({ path }) => join(folder, `${path}.git`);

export const git = (repo, ...args) => spawnSync('git', args, { cwd: folderOf(repo), encoding: 'utf8' }).stdout.trim();

export const hasBranch = (repo, branch) => Boolean(git(repo, 'rev-parse', '-q', '--verify', `refs/heads/${branch}`));

/** `owner` and `writer` may write to a repository, and only `reader` to a fork. */
export function createRepository(path, parent) {
  const repo = { id: ++ids, path, parent, writers: parent ? ['reader'] : ['owner', 'writer'] };
  const how = parent ? ['clone', '-q', '--bare', folderOf(parent)] : ['init', '-q', '--bare', '-b', 'main'];
  spawnSync('git', [...how, '--template=', folderOf(repo)]);
  repositories.set(path, Object.assign(repo, { issues: [], pulls: [], runs: [], checks: [], statuses: [] }));
  return repo;
}

export function squash(repo, base, source, branch, message) {
  git(repo, 'fetch', '-q', folderOf(source), branch);
  const tree = git(repo, 'merge-tree', '--write-tree', base, 'FETCH_HEAD');
  git(repo, 'update-ref', `refs/heads/${base}`, git(repo, 'commit-tree', tree, '-p', base, '-m', message));
}

/** Pages hold two items. */
export function paged(items, url) {
  const page = Number(url.searchParams.get('page') ?? 1);
  url.searchParams.set('page', page + 1);
  const headers = items.length > page * 2 ? { link: `<${url}>; rel="next"` } : {};
  return { data: items.slice((page - 1) * 2, page * 2), headers };
}

/** Finds the handler of a route such as "GET /issues/:/comments", and the value at its colon. */
export function route(routes, method, path) {
  for (const [name, handler] of Object.entries(routes)) {
    const match = `${method} ${path}`.match(`^${name.replace(':', '([^/]+)')}$`);
    if (match) return { name, handler, id: match[1] && decodeURIComponent(match[1]) };
  }
  return refuse(404, 'Not Found');
}
