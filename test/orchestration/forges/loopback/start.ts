import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const tokenOf = (user) => `dummy-token-of-${user}`;

/** Runs server.mjs in a process of its own, since tests block while git talks to it. */
export async function startLoopback(type, apiPath) {
  const folder = mkdtempSync(join(tmpdir(), `${type}-`));
  const child = fork(new URL('server.mjs', import.meta.url), [type, folder], { execArgv: [] });
  const [site] = await once(child, 'message');
  return {
    site,
    folder,
    async call(user, method, path, body) {
      const headers = { authorization: `Bearer ${tokenOf(user)}`, connection: 'close' };
      const response = await fetch(`${site}${apiPath}${path}`, { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
      return response.json();
    },
    /** Sets the answers that replace the next matching ones. Returns how many of the earlier ones were not used. */
    async injectFaults(faults) {
      child.send(faults);
      return (await once(child, 'message'))[0];
    },
    stop: () => child.kill(),
  };
}
