import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A forge's API on loopback. `answer` gets the URL and the headers, and returns JSON, or nothing for a 403. */
export async function startApi(answer) {
  const server = createServer((request, response) => {
    const data = answer(new URL(request.url, 'http://127.0.0.1'), request.headers);
    response.writeHead(data ? 200 : 403, { 'content-type': 'application/json' }).end(JSON.stringify(data ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
