// The part of GitLab's published REST API that Hive and its tests use.
// A token has the scope "api", and one of the kind "read" has "read_api" and "read_repository".
import {
  added,
  createRepository,
  hasBranch,
  logs,
  paged,
  refuse,
  repositories,
  route,
  squash,
  USERS,
} from './store.mjs';

export const HEADERS = { 'x-gitlab-meta': '{"version":"1"}' };

const userOf = (username) => ({ id: USERS.indexOf(username) + 1, username });
const projectOf = (id) =>
  [...repositories.values()].find((one) => [`${one.id}`, one.path].includes(`${id}`)) ??
  refuse(404, '404 Project Not Found');
const issueOf = ({ repo, id }) => repo.issues[id - 1] ?? refuse(404, '404 Not found');
const requestOf = ({ repo, id }) => repo.pulls[id - 1] ?? refuse(404, '404 Not found');
const pipelineOf = ({ repo, id }) => repo.runs.find((one) => `${one.id}` === id) ?? refuse(404, '404 Not found');
const matching = (items, query, names) =>
  items.filter((item) => names.every((name) => !query.has(name) || [item[name]].flat().includes(query.get(name))));
const describe = ({ id, path, parent }) => ({
  id,
  path_with_namespace: path,
  default_branch: 'main',
  issues_access_level: 'enabled',
  forked_from_project: parent && describe(parent),
});
const isDraft = (title) => /^(draft:|\[draft\]|\(draft\))/i.test(title);

/** A line that starts with a slash is a quick action: it is run, and left out of the text. */
function runQuickActions(item, text) {
  if (/^\/close\b/m.test(text)) item.state = 'closed';
  return text.replace(/^\/close\b.*$/gm, '');
}

/** Issues and merge requests are numbered apart. */
function addItem(list, path, { user, body, site }, fields) {
  if (!body.title) refuse(400, 'title is missing');
  const iid = list.length + 1;
  const common = { iid, title: body.title, state: 'opened', author: user, web_url: `${site}/${path}/${iid}` };
  const item = added(list, { ...common, labels: [], notes: [], events: [], ...fields });
  return Object.assign(item, { description: runQuickActions(item, body.description ?? '') || null });
}

/** Without a target, a fork's merge request goes to its parent. */
function addMergeRequest(call) {
  const { repo, body } = call;
  const { source_branch, target_branch } = body;
  const target = body.target_project_id ? projectOf(body.target_project_id) : (repo.parent ?? repo);
  if (!repo.writers.includes(call.login)) refuse(403, '403 Forbidden');
  if (!hasBranch(repo, source_branch) || !hasBranch(target, target_branch)) refuse(400, 'The branch does not exist');
  if (
    target.pulls.some(
      (one) => one.state === 'opened' && one.source_branch === source_branch && one.source_project_id === repo.id,
    )
  ) {
    refuse(409, 'Another open merge request already exists for this source branch');
  }
  const ends = { source_branch, target_branch, source_project_id: repo.id, target_project_id: target.id };
  return addItem(target.pulls, `${target.path}/-/merge_requests`, call, {
    ...ends,
    draft: isDraft(body.title),
    head_pipeline: null,
  });
}

function edit(item, { user, repo, body: { state_event, add_labels, ...fields } }) {
  if (item.author.id !== user.id && !repo.writers.includes(user.username)) refuse(403, '403 Forbidden');
  if (state_event === 'close') item.state = 'closed';
  if (add_labels) {
    item.labels.push(add_labels);
    added(item.events, { user, action: 'add', label: { name: add_labels } });
    added(item.notes, { author: user, system: true, body: 'added a label' });
  }
  if (fields.description) added(item.notes, { author: user, system: true, body: 'changed the description' });
  if (fields.title) added(item.notes, { author: user, system: true, body: '<p>changed title from a to b</p>' });
  return Object.assign(item, fields, { draft: isDraft(fields.title ?? item.title) });
}

function merge(call) {
  const request = requestOf(call);
  if (request.draft) refuse(405, '405 Method Not Allowed');
  squash(call.repo, request.target_branch, projectOf(request.source_project_id), request.source_branch, request.title);
  const [, id] = request.description?.match(/closes #(\d+)/i) ?? [];
  if (id) issueOf({ ...call, id }).state = 'closed';
  return Object.assign(request, { state: 'merged' });
}

const addNote = (item, { user, body }) =>
  added(item.notes, { author: user, system: false, ...body, body: runQuickActions(item, body.body) });

/** Stands for a runner. With `isChild`, the job is in a child pipeline, and the parent runs on a merge with the base. */
function addPipeline(call) {
  const {
    repo,
    site,
    body: { sha, name, output, isChild },
  } = call;
  const request = requestOf(call);
  const common = {
    project_id: repo.id,
    sha,
    status: 'failed',
    ref: request.source_branch,
    web_url: `${site}/pipeline`,
  };
  const pipeline = added(repo.runs, { ...common, jobs: [], bridges: [] });
  const failed = { status: 'failed', allow_failure: false, failure_reason: 'script_failure', web_url: `${site}/job` };
  added(pipeline.jobs, { ...failed, name: 'allowed to fail', allow_failure: true });
  added(pipeline.jobs, { ...failed, name: 'passed', status: 'success' });
  const section = (title, text) => `section_start:1:${title}\r\u001b[0K${text}\nsection_end:2:${title}\r\u001b[0K`;
  const parts = [
    section('get_sources', 'Noise of the setup'),
    section('step_script', `$ npm test\n${output}`),
    section('cleanup_file_variables', 'Noise of the cleanup'),
  ];
  logs.set(
    `${added(pipeline.jobs, { ...failed, name }).id}`,
    `${parts.join('')}\u001b[31;1mERROR: Job failed: exit code 1\n`,
  );
  const merged = { sha: `merge-of-${sha}`, ref: `refs/merge-requests/${request.iid}/merge` };
  const bridges = [{ id: 0, ...failed, name: 'trigger', downstream_pipeline: pipeline }];
  request.head_pipeline = isChild ? added(repo.runs, { ...common, ...merged, jobs: [], bridges }) : pipeline;
  return request.head_pipeline;
}

const inScope = (jobs, query) => jobs.filter(({ status }) => status === (query.get('scope') ?? status));

const ROUTES = {
  'GET ': ({ repo }) => describe(repo),
  'POST /fork': ({ repo, login }) => describe(createRepository(`${login}/${repo.path.split('/').at(-1)}`, repo)),
  // Members of the groups above count only under /members/all.
  'GET /members/all/:': ({ repo, id }) => {
    if (repo.writers.includes(USERS[id - 1])) return { access_level: 30 };
    return repo.parent ? refuse(404, '404 Not found') : { access_level: 20 };
  },
  'GET /issues': ({ repo, query }) => matching(repo.issues, query, ['state', 'labels']).reverse(),
  'POST /issues': (call) =>
    addItem(call.repo.issues, `${call.repo.path}/-/issues`, call, { confidential: call.body.confidential ?? false }),
  'GET /issues/:': issueOf,
  'PUT /issues/:': (call) => edit(issueOf(call), call),
  'GET /issues/:/notes': (call) => issueOf(call).notes.toReversed(),
  'POST /issues/:/notes': (call) => addNote(issueOf(call), call),
  'GET /issues/:/resource_label_events': (call) => issueOf(call).events,
  'GET /merge_requests': ({ repo, query }) => matching(repo.pulls, query, ['state', 'source_branch']),
  'POST /merge_requests': addMergeRequest,
  'GET /merge_requests/:': requestOf,
  'PUT /merge_requests/:': (call) => edit(requestOf(call), call),
  'PUT /merge_requests/:/merge': merge,
  'GET /merge_requests/:/discussions': (call) =>
    requestOf(call).notes.map((note) => ({ id: `${note.id}`, notes: [note] })),
  'POST /merge_requests/:/discussions': (call) => addNote(requestOf(call), call),
  'GET /jobs': ({ repo }) => repo.runs.flatMap(({ jobs }) => jobs),
  'GET /jobs/:/trace': ({ id }) => logs.get(id) ?? refuse(404, '404 Not found'),
  'GET /pipelines/:/jobs': (call) => inScope(pipelineOf(call).jobs, call.query),
  'GET /pipelines/:/bridges': (call) => inScope(pipelineOf(call).bridges, call.query),
  'GET /repository/commits/:': ({ id }) => ({ id, parent_ids: ['base', id.replace('merge-of-', '')] }),
  'POST /test/pipelines/:': addPipeline,
};

export function answer(request) {
  const { method, url, login, kind, body } = request;
  if (kind === 'read' && method !== 'GET') return { status: 403, data: { error: 'insufficient_scope', scope: 'api' } };
  if (url.pathname === '/api/v4/personal_access_tokens/self') {
    return { data: { scopes: kind === 'read' ? ['read_api', 'read_repository'] : ['api'] } };
  }
  if (url.pathname === '/api/v4/projects') return { data: describe(createRepository(`group/team/${body.name}`)) };
  // A project's path counts only with its slashes encoded.
  const [, project = '', rest = ''] = url.pathname.match(/^\/api\/v4\/projects\/([^/]+)(.*)$/) ?? [];
  const repo = projectOf(decodeURIComponent(project));
  const { handler, id } = route(ROUTES, method, rest);
  const result = handler({ ...request, repo, id, user: userOf(login), query: url.searchParams });
  if (typeof result === 'string') return { headers: { 'content-type': 'text/plain' }, raw: result };
  return Array.isArray(result) ? paged(result, url) : { data: result };
}
