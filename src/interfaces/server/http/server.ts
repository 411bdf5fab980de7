import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { isAlive, type Owner, thisOwner } from '../../../base/process/owner.ts';
import { messageOf, UsageError } from '../../../core/errors.ts';
import type { Project } from '../../../operations/project.ts';
import { Background } from '../background.ts';
import { createApp } from './app.ts';

const USUAL_PORT = 4483;
const STATE_KEY = 'server';
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export interface Binding {
  host?: string;
  port?: number;
}

export interface Address {
  /** Opens the dashboard; it holds the token. */
  url: string;
  origin: string;
  token: string;
}

export interface RunningServer extends Address {
  background: Background;
  /** Cancels the runs that this server started, and waits for them. */
  stop(): Promise<void>;
}

/** It outlives the server, so that links stay good and an open page finds its way back. */
function tokenOf({ gitFolder }: Project): string {
  const file = join(gitFolder, 'hive', 'token');
  if (!existsSync(file)) writeFileSync(file, randomBytes(32).toString('base64url'), { mode: 0o600 });
  const token = readFileSync(file, 'utf8').trim();
  if (!/^[\w-]{32,}$/.test(token)) throw new UsageError(`${file} holds no token. Delete it, and Hive makes a new one.`);
  return token;
}

function addressOf(origin: string, token: string): Address {
  return { url: `${origin}/?token=${token}`, origin, token };
}

/** The server that already runs for this repository. */
export function findServer(project: Project): Address | undefined {
  const known = project.state.get<{ owner: Owner; origin: string }>(STATE_KEY);
  return known && isAlive(known.owner) ? addressOf(known.origin, tokenOf(project)) : undefined;
}

/** Without a port of the user's choice, any free one stands in for the usual one. */
async function listen(server: Server, host: string, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined) return listen(server, host, 0);
    throw new UsageError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}.`, {
      inTerminal: 'Choose another with --port or --host.',
    });
  }
}

export async function startServer(
  project: Project,
  { host = '127.0.0.1', port }: Binding,
  onTrouble: (text: string) => void,
): Promise<RunningServer> {
  if (!host.trim()) throw new UsageError('--host is empty. Give an address, or leave it out.');
  const token = tokenOf(project);
  const background = new Background(project, onTrouble);
  const app = createApp({ project, background }, { host, token });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const name = LOOPBACK_FOR[host] ?? host;
  const origin = `http://${isIPv6(name) ? `[${name}]` : name}:${await listen(server, host, port)}`;
  project.state.set(STATE_KEY, { owner: thisOwner(), origin });
  return {
    ...addressOf(origin, token),
    background,
    async stop() {
      server.close();
      await background.stop();
      server.closeAllConnections();
    },
  };
}
