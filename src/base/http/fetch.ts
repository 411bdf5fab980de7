import type { Dispatcher, RequestInit } from 'undici';
import { EnvironmentError } from '../../core/errors.ts';

/** Node's own fetch gives up after 300 s of silence, which a slow model exceeds. Callers bring a signal instead. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** One for each proxy, so that connections are reused. */
const dispatchers = new Map<string, Dispatcher>();

/** An empty result means a direct connection. A proxy elsewhere could not reach this machine's own servers. */
function proxyFor({ protocol, hostname }: URL): string {
  const names = [...(protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : []), 'http_proxy', 'HTTP_PROXY'];
  const name = names.find((one) => process.env[one]?.trim());
  if (!name || LOOPBACK.test(hostname)) return '';
  const value = process.env[name]?.trim() ?? '';
  const proxy = value.includes('://') ? value : `http://${value}`;
  // The value is not quoted, since it may hold a password.
  if (!URL.canParse(proxy)) throw new EnvironmentError(`${name} does not hold the URL of a proxy.`);
  return proxy;
}

/** `fetch` for a URL that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY, and waits until its signal fires. */
export const httpFetch: typeof fetch = async (input, init) => {
  const undici = await import('undici');
  const url = new URL(String(input));
  const proxy = proxyFor(url);
  // Many proxies allow a tunnel only to port 443, so plain HTTP is forwarded without one.
  const options = { ...NO_TIMEOUTS, httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false };
  const dispatcher = dispatchers.get(proxy) ?? new undici.EnvHttpProxyAgent(options);
  dispatchers.set(proxy, dispatcher);
  return (await undici.fetch(url, { ...(init as RequestInit), dispatcher })) as Response;
};
