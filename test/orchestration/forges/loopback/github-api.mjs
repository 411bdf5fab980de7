// The part of GitHub Enterprise Server's published API that Hive and its tests use. Every repository is private.
// Kinds of token: "fine" is a fine-grained token, and "read" is one that may only read.
import {
  added,
  createRepository,
  hasBranch,
  logs,
  now,
  paged,
  refuse,
  repositories,
  route,
  squash,
  USERS,
} from './store.mjs';

export const HEADERS = { 'x-github-enterprise-version': '3.17.0' };

const userOf = (login) => ({ id: USERS.indexOf(login) + 1, login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });
const itemOf = ({ repo, id }) => repo.issues[id - 1] ?? refuse(404, 'Not Found');
const inState = (items, query) => items.filter(({ state }) => [state, 'all'].includes(query.get('state') ?? 'open'));
const describe = ({ id, path, parent }) => ({
  id,
  full_name: path,
  default_branch: 'main',
  has_issues: !parent,
  parent: parent && describe(parent),
});

/** Keeps what belongs to an item out of the item's own JSON. */
const withHidden = (item, lists) =>
  Object.defineProperties(item, Object.fromEntries(Object.entries(lists).map(([name, value]) => [name, { value }])));

function addItem({ repo, user, body, site }, kind, fields) {
  if (!body.title) refuse(422, 'Invalid request. "title" wasn\'t supplied.');
  if (body.body?.length > 65_536) refuse(422, 'Body is too long');
  const number = repo.issues.length + 1;
  const item = { number, state: 'open', user, labels: [], title: body.title, body: body.body || null, ...fields };
  const html_url = `${site}/${repo.path}/${kind}/${number}`;
  return withHidden(added(repo.issues, { ...item, html_url }), { notes: [], events: [], reviews: [], lines: [] });
}

function addPull(call) {
  const { repo, body } = call;
  const [ref, owner = 'owner'] = (body.head ?? '').split(':').reverse();
  const label = `${owner}:${ref}`;
  const source = repositories.get(repo.path.replace(/^\w+/, owner));
  if (!source || !hasBranch(source, ref) || !hasBranch(repo, body.base)) refuse(422, 'Validation Failed');
  if (repo.issues.some(({ head, state }) => head?.label === label && state === 'open')) {
    refuse(422, 'A pull request already exists');
  }
  const ends = { head: { ref, label, repo: describe(source) }, base: { ref: body.base, repo: describe(repo) } };
  const node_id = `PR_${repo.id}_${repo.issues.length}`;
  return addItem(call, 'pull', { ...ends, draft: body.draft ?? false, merged_at: null, node_id, pull_request: {} });
}

function merge(call) {
  const pull = itemOf(call);
  const { base, head } = pull;
  if (pull.draft) refuse(405, 'Pull Request is still a draft');
  squash(call.repo, base.ref, repositories.get(head.repo.full_name), head.ref, pull.title);
  Object.assign(pull, { state: 'closed', merged_at: new Date().toISOString() });
  const [, id] = (base.ref === 'main' && pull.body?.match(/closes #(\d+)/i)) || [];
  if (id) itemOf({ ...call, id }).state = 'closed';
  return { merged: true };
}

function edit(call) {
  const { draft: _, ...fields } = call.body;
  const item = itemOf(call);
  if (item.user.login !== call.login && !call.repo.writers.includes(call.login)) refuse(403, 'Must have push access');
  if (fields.title) added(item.events, { event: 'renamed', actor: call.user });
  if (fields.body) Object.assign(item, { lastEditedAt: now(), editor: { login: call.login, __typename: 'User' } });
  return Object.assign(item, fields);
}

function permission({ repo, login, id }) {
  if (!repo.writers.includes(login)) refuse(403, 'Must have push access to view collaborator permission.');
  return { permission: repo.writers.includes(id) ? 'write' : 'read' };
}

function addReview(call) {
  const { user, body } = call;
  const state = { COMMENT: 'COMMENTED', APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED' }[body.event];
  const review = added(itemOf(call).reviews, { user, state: state ?? 'PENDING', body: body.body });
  for (const line of body.comments ?? [])
    added(itemOf(call).lines, { user, pull_request_review_id: review.id, ...line });
  return review;
}

/** Stands for Actions: a run with one job, whose check run has no text. */
function addWorkflowRun({ repo, site, body: { head_sha, name, output, conclusion = 'failure' } }) {
  const at = (second) => `2026-01-01T00:00:0${second}`;
  const step = (number, name, conclusion) => ({
    number,
    name,
    status: 'completed',
    conclusion,
    started_at: `${at(number)}Z`,
    completed_at: `${at(number + 1)}Z`,
  });
  const lines = [
    [1, '##[group]Run npm ci'],
    [2, 'Noise of the setup'],
    [2, '##[group]Run npm test'],
    [2, '##[endgroup]'],
    ...output.split('\n').map((line) => [2, `\u001b[31m${line}\u001b[0m`]),
    [3, '##[error]Process completed with exit code 1.'],
    [3, 'Noise of the cleanup'],
  ];
  const html_url = `${site}/${repo.path}/actions`;
  const run = added(repo.runs, { name: 'CI', workflow_id: 1, event: 'pull_request', head_sha, conclusion, html_url });
  const steps = [step(1, 'Install', 'success'), step(2, 'Test', conclusion)];
  withHidden(run, { jobs: [{ id: run.id, name, conclusion, html_url, steps }] });
  logs.set(`${run.id}`, `\uFEFF${lines.map(([second, line]) => `${at(second)}.1234567Z ${line}\r\n`).join('')}`);
  const empty = { title: null, summary: null, text: null };
  return added(repo.checks, { name, head_sha, conclusion, html_url, app: { slug: 'github-actions' }, output: empty });
}

const ROUTES = {
  'GET ': ({ repo }) => describe(repo),
  'POST /forks': ({ repo, login }) => describe(createRepository(repo.path.replace(/^\w+/, login), repo)),
  'GET /collaborators/:/permission': permission,
  'GET /issues': ({ repo, query }) =>
    inState(repo.issues, query)
      .filter(({ labels }) => !query.has('labels') || labels.some(({ name }) => name === query.get('labels')))
      .reverse(),
  'POST /issues': (call) =>
    call.repo.parent ? refuse(410, 'Issues are disabled for this repo') : addItem(call, 'issues'),
  'GET /issues/:': itemOf,
  'PATCH /issues/:': edit,
  'GET /issues/:/comments': (call) => itemOf(call).notes,
  'POST /issues/:/comments': (call) => added(itemOf(call).notes, { user: call.user, ...call.body }),
  'GET /issues/:/events': (call) => itemOf(call).events,
  'POST /issues/:/labels': (call) =>
    call.body.labels.map((name) => {
      added(itemOf(call).events, { event: 'labeled', actor: call.user, label: { name } });
      return added(itemOf(call).labels, { name });
    }),
  'GET /pulls': ({ repo, query }) =>
    inState(repo.issues, query).filter(({ head }) => head && head.label === (query.get('head') ?? head.label)),
  'POST /pulls': addPull,
  'GET /pulls/:': itemOf,
  'PATCH /pulls/:': edit,
  'PUT /pulls/:/merge': merge,
  'GET /pulls/:/reviews': (call) => itemOf(call).reviews,
  'GET /pulls/:/comments': (call) => itemOf(call).lines,
  'POST /pulls/:/reviews': addReview,
  'POST /check-runs': ({ repo, body }) => added(repo.checks, { app: { slug: 'other' }, ...body }),
  'GET /commits/:/check-runs': ({ repo, id }) => repo.checks.filter(({ head_sha }) => head_sha === id),
  'POST /statuses/:': ({ repo, id, body }) => withHidden(added(repo.statuses, body), { sha: id }),
  'GET /commits/:/statuses': ({ repo, id }) => repo.statuses.filter(({ sha }) => sha === id).reverse(),
  'GET /actions/runs': ({ repo, query }) =>
    repo.runs.filter(({ head_sha }) => head_sha === query.get('head_sha')).reverse(),
  'GET /actions/runs/:/jobs': ({ repo, id }) => repo.runs.find((run) => `${run.id}` === id).jobs,
  'GET /actions/jobs/:/logs': ({ site, id }) => new URL(`${site}/download?job=${id}`),
  'POST /test/workflow-runs': addWorkflowRun,
};

/** These lists come inside an object. */
const LIST_KEYS = {
  'GET /commits/:/check-runs': 'check_runs',
  'GET /actions/runs': 'workflow_runs',
  'GET /actions/runs/:/jobs': 'jobs',
};

function graphql({ query, variables }) {
  if (query.includes('lastEditedAt')) {
    const { lastEditedAt = null, editor = null } = repositories.get(`${variables.owner}/${variables.name}`).issues[
      variables.number - 1
    ];
    return { data: { repository: { issue: { lastEditedAt, editor } } } };
  }
  const [name] = query.match(/convertPullRequestToDraft|markPullRequestReadyForReview/);
  const pull = [...repositories.values()]
    .flatMap(({ issues }) => issues)
    .find(({ node_id }) => node_id === variables.id);
  pull.draft = name === 'convertPullRequestToDraft';
  return { data: { [name]: { clientMutationId: null } } };
}

export function answer(request) {
  const { method, url, login, kind, body } = request;
  if ((kind && url.pathname.includes('/check-runs')) || (kind === 'read' && method !== 'GET')) {
    refuse(403, 'Resource not accessible by personal access token');
  }
  if (url.pathname === '/api/graphql') return { data: graphql(body) };
  if (url.pathname === '/api/v3/user/repos') return { data: describe(createRepository(`${login}/${body.name}`)) };
  const [, path, rest = ''] = url.pathname.match(/^\/api\/v3\/repos\/([^/]+\/[^/]+)(.*)$/) ?? [];
  const repo = repositories.get(path) ?? refuse(404, 'Not Found');
  const { name, handler, id } = route(ROUTES, method, rest);
  const result = handler({ ...request, repo, id, user: userOf(login), query: url.searchParams });
  if (result instanceof URL) return { status: 302, headers: { location: result.href } };
  if (!Array.isArray(result)) return { data: result };
  const { data, headers } = paged(result, url);
  return { data: LIST_KEYS[name] ? { total_count: result.length, [LIST_KEYS[name]]: data } : data, headers };
}
