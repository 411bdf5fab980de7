// Serves one forge's API, and git over HTTP. A token is "dummy-token-of-USER", with ".KIND" for one of narrow scope.
import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { folder, logs, refuse, repositories } from './store.mjs';

const { answer, HEADERS } = await import(`./${process.argv[2]}-api.mjs`);
let site = '';

function gitOverHttp(request, url, input, { login, kind }) {
  const repo = repositories.get(url.pathname.slice(1).split('.git/')[0]) ?? refuse(404, 'Not Found');
  const mayPush = repo.writers.includes(login) && kind !== 'read';
  if (url.href.includes('git-receive-pack') && !mayPush) refuse(403, 'Write access to repository not granted.');
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: folder,
    GIT_HTTP_EXPORT_ALL: '1',
    REMOTE_USER: login,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input });
  const end = stdout.indexOf('\r\n\r\n');
  const lines = stdout.toString('utf8', 0, end).toLowerCase().split('\r\n');
  return { headers: Object.fromEntries(lines.map((line) => line.split(': '))), raw: stdout.subarray(end + 4) };
}

/** Answers to give in turn, each to the next request that matches its `on`. */
const faults = [];
process.on('message', (more) => process.send(faults.splice(0, faults.length, ...more).length));

function respond(request, input) {
  // A request that comes through a proxy has a whole URL.
  const url = new URL(request.url, site);
  const [scheme, secret = ''] = (request.headers.authorization ?? '').split(' ');
  const [, login, kind] = (scheme === 'Basic' ? atob(secret) : secret).match(/dummy-token-of-(\w+)\.?(.*)$/) ?? [];
  if (faults[0] && `${request.method} ${url.pathname}`.match(faults[0].on)) return faults.shift();
  // Stands for the storage that logs are downloaded from.
  if (url.pathname === '/download')
    return { headers: { 'content-type': 'text/plain' }, raw: logs.get(url.searchParams.get('job')) };
  if (!login) refuse(401, 'Bad credentials');
  if (url.pathname.includes('.git/')) return gitOverHttp(request, url, input, { login, kind });
  return answer({ method: request.method, url, site, login, kind, body: input.length > 0 ? JSON.parse(input) : {} });
}

const server = createServer(async (request, response) => {
  const {
    status = 200,
    headers,
    data,
    raw,
    hangsUp,
  } = await buffer(request)
    .then((input) => respond(request, input))
    .catch(({ status = 500, message }) => ({ status, data: { message } }));
  if (hangsUp) return void response.destroy();
  response
    .writeHead(status, { 'content-type': 'application/json', ...HEADERS, ...headers })
    .end(raw ?? JSON.stringify(data));
});
server.listen(0, '127.0.0.1', () => {
  site = `http://127.0.0.1:${server.address().port}`;
  process.send(site);
});
process.on('disconnect', () => process.exit());
