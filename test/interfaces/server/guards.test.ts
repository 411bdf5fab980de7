import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { TASK } from '../../support/samples.ts';
import { serve } from '../../support/served.ts';

/** Unlike fetch, this can set Host. */
function send({ port }, method, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, method, path, headers, agent: false }, (response) => {
      resolve({ status: response.statusCode, headers: response.headers });
      response.destroy();
    })
      .on('error', reject)
      .end(body);
  });
}

test('a request without the token, or from a foreign page, comes to nothing', async () => {
  const project = new Project();
  const server = await serve(project);
  const authorization = `Bearer ${server.token}`;
  const { paths } = await (await fetch(`${server.origin}/api/v1/openapi.json`, { headers: { authorization } })).json();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method, `/api/v1${path.replace('{id}', 't1')}`]),
  );
  expect(routes).toContainEqual(['post', '/api/v1/runs']);
  for (const [method, path] of [...routes, ['get', '/api/v1/openapi.json'], ['get', '/'], ['get', '/assets/a.js']]) {
    expect((await send(server, method, path)).status, path).toBe(401);
  }

  const start = async (headers, body = JSON.stringify({ task: TASK })) =>
    (await send(server, 'POST', '/api/v1/runs', headers, body)).status;
  const [cookie] = (await send(server, 'GET', `/?token=${server.token}`)).headers['set-cookie'][0].split(';');
  expect(cookie).not.toContain(server.token);
  expect(await start({ cookie })).toBe(401);
  expect(await start({ authorization: 'Bearer wrong' })).toBe(401);
  for (const origin of ['http://elsewhere.example', 'http://127.0.0.1:1', 'null']) {
    expect(await start({ authorization, origin })).toBe(403);
  }
  expect(await start({ authorization, host: `elsewhere.example:${server.port}` })).toBe(403);
  expect(await start({ authorization, 'content-length': '30000000' }, '')).toBe(413);
  const large = { authorization, 'content-length': '2000000' };
  expect((await send(server, 'POST', '/api/v1/tasks', large, '')).status).toBe(413);
  for (const body of ['{', '[]', '{}', '{"task":"x","colour":"red"}']) {
    expect(await start({ authorization, origin: server.origin }, body)).toBe(400);
  }

  expect((await server.client.listRuns()).items).toEqual([]);
  expect(project.calls()).toEqual([]);
  expect(statSync(join(project.root, '.git/hive/token')).mode & 0o077).toBe(0);
});

test('a taken port is bad usage, and the dashboard finds the running server', async () => {
  const project = new Project();
  const server = await serve(project);
  const second = await project.hive('serve', '--port', server.port);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('EADDRINUSE') });

  project.write({ browser: '#!/bin/sh\necho "$1" > opened\n', opened: '' });
  project.env.BROWSER = './browser';
  expect(await project.json('dashboard')).toMatchObject({ url: server.url });
  if (process.platform !== 'linux') return;
  await expect.poll(() => project.read('opened'), { timeout: 20_000 }).toMatch(/^file:.*dashboard\.html\n$/);
  expect(project.read('.git/hive/dashboard.html')).toContain(server.url);
});
