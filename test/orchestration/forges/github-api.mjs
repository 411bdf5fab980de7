// The part of GitHub Enterprise Server's published API that Hive and its tests use, with git over HTTP.
// Pages hold two items. `owner` and `writer` may write; anyone else may read.
import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

const [folder] = process.argv.slice(2);
const PAGE = 2;
const repositories = new Map();
let ids = 0;
let site = '';

function refuse(status, message) {
  throw Object.assign(new Error(message), { status });
}
const git = ({ name }, ...args) =>
  spawnSync('git', args, { cwd: join(folder, 'owner', `${name}.git`), encoding: 'utf8' }).stdout.trim();
const itemOf = ({ repo, id }) => repo.items[id - 1] ?? refuse(404, 'Not Found');
const pushed = (list, entry) => list[list.push({ id: ++ids, ...entry }) - 1];
const inState = (items, query) => items.filter(({ state }) => [state, 'all'].includes(query.get('state') ?? 'open'));

function addItem({ repo, user, body }, kind, fields) {
  const number = repo.items.length + 1;
  if (body.body?.length > 65_536) refuse(422, 'Body is too long');
  const html_url = `${site}/owner/${repo.name}/${kind}/${number}`;
  const lists = { labels: [], notes: [], events: [], reviews: [], lines: [] };
  const text = { title: body.title, body: body.body || null };
  return pushed(repo.items, { number, state: 'open', user, html_url, ...text, ...lists, ...fields });
}

function addPull(call) {
  const { repo, body } = call;
  if (!git(repo, 'rev-parse', '-q', '--verify', body.head)) refuse(422, 'Validation Failed: head');
  if (repo.items.some(({ head, state }) => head?.ref === body.head && state === 'open'))
    refuse(422, 'A pull request already exists');
  const [head, base] = [body.head, body.base].map((ref) => ({ ref, repo: { id: repo.id } }));
  const fields = { head, base, draft: body.draft ?? false, merged_at: null, node_id: `PR_${++ids}`, pull_request: {} };
  return addItem(call, 'pull', fields);
}

function merge(call) {
  const { repo } = call;
  const pull = itemOf(call);
  if (pull.draft) refuse(405, 'Pull Request is still a draft');
  const tree = git(repo, 'merge-tree', '--write-tree', pull.base.ref, pull.head.ref);
  const sha = git(repo, 'commit-tree', tree, '-p', pull.base.ref, '-m', pull.title);
  git(repo, 'update-ref', `refs/heads/${pull.base.ref}`, sha);
  Object.assign(pull, { state: 'closed', merged_at: new Date().toISOString() });
  const [, id] = (pull.base.ref === 'main' && pull.body?.match(/closes #(\d+)/i)) || [];
  if (id) itemOf({ repo, id }).state = 'closed';
  return { merged: true, sha };
}

function edit(call) {
  const { draft: _, ...fields } = call.body;
  return Object.assign(itemOf(call), fields);
}

const ROUTES = {
  'GET ': () => ({ default_branch: 'main' }),
  'GET /collaborators/:/permission': ({ id }) => ({ permission: { owner: 'admin', writer: 'write' }[id] ?? 'read' }),
  'GET /issues': ({ repo, query }) =>
    inState(repo.items, query)
      .filter(({ labels }) => !query.has('labels') || labels.some(({ name }) => name === query.get('labels')))
      .reverse(),
  'POST /issues': (call) => addItem(call, 'issues'),
  'GET /issues/:': itemOf,
  'PATCH /issues/:': edit,
  'GET /issues/:/comments': (call) => itemOf(call).notes,
  'POST /issues/:/comments': (call) => pushed(itemOf(call).notes, { user: call.user, ...call.body }),
  'GET /issues/:/events': (call) => itemOf(call).events,
  'POST /issues/:/labels': (call) =>
    call.body.labels.map((name) => {
      pushed(itemOf(call).events, { event: 'labeled', actor: call.user, label: { name } });
      return pushed(itemOf(call).labels, { name });
    }),
  'GET /pulls': ({ repo, query }) => inState(repo.items, query).filter(({ head }) => head),
  'POST /pulls': addPull,
  'GET /pulls/:': itemOf,
  'PATCH /pulls/:': edit,
  'PUT /pulls/:/merge': merge,
  'GET /pulls/:/reviews': (call) => itemOf(call).reviews,
  'GET /pulls/:/comments': (call) => itemOf(call).lines,
  'POST /pulls/:/reviews': (call) => {
    const { user, body } = call;
    const state = { COMMENT: 'COMMENTED', APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED' }[body.event];
    const review = pushed(itemOf(call).reviews, { user, state: state ?? 'PENDING', body: body.body });
    for (const line of body.comments ?? [])
      pushed(itemOf(call).lines, { user, pull_request_review_id: review.id, ...line });
    return review;
  },
  'POST /check-runs': ({ repo, body }) => pushed(repo.checks, body),
  'GET /commits/:/check-runs': ({ repo, id }) => {
    const check_runs = repo.checks.filter(({ head_sha }) => head_sha === id);
    return { total_count: check_runs.length, check_runs };
  },
  'POST /statuses/:': ({ repo, id, body }) => pushed(repo.statuses, { sha: id, ...body }),
  'GET /commits/:/statuses': ({ repo, id }) => repo.statuses.filter(({ sha }) => sha === id).reverse(),
};

function graphql({ query, variables }) {
  const [name] = query.match(/convertPullRequestToDraft|markPullRequestReadyForReview/);
  const pull = [...repositories.values()].flatMap(({ items }) => items).find(({ node_id }) => node_id === variables.id);
  pull.draft = name === 'convertPullRequestToDraft';
  return { data: { [name]: { clientMutationId: null } } };
}

function paged(data, url) {
  if (!Array.isArray(data)) return { data };
  const page = Number(url.searchParams.get('page') ?? 1);
  url.searchParams.set('page', page + 1);
  const headers = data.length > page * PAGE ? { link: `<${url}>; rel="next"` } : {};
  return { data: data.slice((page - 1) * PAGE, page * PAGE), headers };
}

function rest(request, url, user, body) {
  if (url.pathname === '/api/graphql') return { data: graphql(body) };
  if (url.pathname === '/api/v3/user/repos') {
    spawnSync('git', ['init', '-q', '--bare', '-b', 'main', join(folder, 'owner', `${body.name}.git`)]);
    repositories.set(body.name, { id: ++ids, name: body.name, items: [], checks: [], statuses: [] });
    return { data: body };
  }
  const [, name, kind = '', id, part = ''] =
    url.pathname.match(/^\/api\/v3\/repos\/owner\/([^/]+)(\/[^/]+)?(?:\/([^/]+))?(\/[^/]+)?$/) ?? [];
  const repo = repositories.get(name) ?? refuse(404, 'Not Found');
  const route = ROUTES[`${request.method} ${kind}${id ? '/:' : ''}${part}`] ?? refuse(404, 'Not Found');
  const data = route({ repo, id, user, body, query: url.searchParams });
  return paged(data, url);
}

function gitOverHttp(request, response, url, input) {
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: folder,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: 'owner',
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input });
  const end = stdout.indexOf('\r\n\r\n');
  const headers = stdout.toString('utf8', 0, end).split('\r\n');
  response.writeHead(200, Object.fromEntries(headers.map((line) => line.split(': ')))).end(stdout.subarray(end + 4));
}

/** Answers to give in turn, each to the next request that matches its `on`. */
const mishaps = [];
process.on('message', (more) => process.send(mishaps.splice(0, mishaps.length, ...more).length));

const server = createServer(async (request, response) => {
  const url = new URL(request.url, site);
  const input = await buffer(request);
  const reply = ({ status = 200, headers, data }) =>
    response
      .writeHead(status, { 'content-type': 'application/json', 'x-github-enterprise-version': '3.17.0', ...headers })
      .end(JSON.stringify(data));
  const [scheme, secret = ''] = (request.headers.authorization ?? '').split(' ');
  const [, login] = (scheme === 'Basic' ? atob(secret) : secret).match(/dummy-token-of-(\w+)$/) ?? [];
  try {
    if (!login) refuse(401, 'Bad credentials');
    if (url.pathname.includes('.git/')) gitOverHttp(request, response, url, input);
    else if (mishaps[0] && `${request.method} ${url.pathname}`.match(mishaps[0].on)) reply(mishaps.shift());
    else reply(rest(request, url, { login }, input.length > 0 ? JSON.parse(input) : {}));
  } catch ({ status = 500, message }) {
    reply({ status, data: { message } });
  }
});
server.listen(0, '127.0.0.1', () => {
  site = `http://127.0.0.1:${server.address().port}`;
  process.send(site);
});
process.on('disconnect', () => process.exit());
