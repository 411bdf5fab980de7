import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server for what aimock cannot say. `answer` also gets the request's parsed body. */
export async function serve(answer) {
  const server = createServer(async (request, response) =>
    answer(request, response, request.method === 'POST' ? await json(request) : undefined),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

export const events =
  (...all) =>
  (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(all.map((one) => `data: ${JSON.stringify(one)}\n\n`).join(''));
export const finish = (content) => ({ choices: [{ delta: { content }, finish_reason: 'stop' }] });

export const refusal =
  (status, message, { headers = {}, ...more } = {}) =>
  (_, response) =>
    response
      .writeHead(status, headers)
      .end(JSON.stringify({ type: 'error', error: { type: 'error', message, ...more } }));
