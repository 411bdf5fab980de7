import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { httpFetch } from '../../../src/base/http/fetch.ts';

/** Answers with the target that it was asked for, and notes and refuses each tunnel. */
async function serve(host = '127.0.0.1') {
  const tunnels = [];
  const server = createServer((request, response) => response.end(request.url));
  server.on('connect', (request, socket) => {
    tunnels.push([request.url, request.headers['proxy-authorization']]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, host), 'listening');
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
    vi.stubEnv(name, undefined).stubEnv(name.toUpperCase(), undefined);
  }
  onTestFinished(() => void vi.unstubAllEnvs() || void server.close().closeAllConnections());
  return { port: server.address().port, address: `${host}:${server.address().port}`, tunnels };
}

const get = async (url) => (await httpFetch(url)).text();

test.for([
  ['HTTP_PROXY', 'http://'],
  ['http_proxy', ''],
])('plain HTTP goes through %s', async ([name, scheme]) => {
  vi.stubEnv(name, scheme + (await serve()).address);
  expect(await get('http://model.invalid/v1')).toBe('http://model.invalid/v1');
});

test('HTTPS is tunnelled through HTTPS_PROXY, with its password', async () => {
  const { address, tunnels } = await serve();
  vi.stubEnv('HTTPS_PROXY', `http://ann:pw@${address}`);
  await expect(get('https://model.invalid/v1')).rejects.toThrow();
  expect(tunnels).toEqual([['model.invalid:443', `Basic ${btoa('ann:pw')}`]]);
});

test('this machine and the hosts of NO_PROXY are reached directly', async () => {
  const { address, port } = await serve();
  vi.stubEnv('HTTP_PROXY', address);
  expect(await get(`http://${address}/v1`)).toBe('/v1');
  // This spelling of the same address is not taken for this machine.
  const mapped = `[::ffff:7f00:1]:${port}`;
  expect(await get(`http://${mapped}/v1`)).toBe(`http://${mapped}/v1`);
  vi.stubEnv('NO_PROXY', `.example.invalid, ${mapped}`);
  expect(await get(`http://${mapped}/v1`)).toBe('/v1');
});

test('a proxy that is no URL is named, and not quoted', async () => {
  await serve();
  vi.stubEnv('HTTP_PROXY', 'http://ann:secret@[');
  await expect(get('http://model.invalid')).rejects.toThrow(/^HTTP_PROXY does not hold the URL of a proxy\.$/);
});
