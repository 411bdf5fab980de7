import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { basename, join } from 'node:path';
import { foldersOf } from '../ecosystems/folders.ts';

const PORTS = 5;
const PURPOSES = ['work', 'check', 'question'];

function portsFileOf(checkout: string): string {
  return join(foldersOf(checkout).all, 'ports');
}

/** Notes some ports that are free now. A machine that lets nothing listen gives none. */
export async function choosePorts(checkout: string): Promise<void> {
  const servers = Array.from({ length: PORTS }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.allSettled(servers.map((server) => once(server, 'listening')));
  const open = servers.filter((server) => server.listening);
  const ports = open.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(open.map((server) => once(server.close(), 'close')));
  mkdirSync(foldersOf(checkout).all, { recursive: true });
  writeFileSync(portsFileOf(checkout), ports.join(' '));
}

/** What tests can use to stay out of the way of those in other checkouts. */
export function separatingVariables(checkout: string): Record<string, string> {
  const [purpose = '', count] = basename(checkout).split('-');
  const ports = existsSync(portsFileOf(checkout)) ? readFileSync(portsFileOf(checkout), 'utf8') : '';
  const number = (Number(count) - 1) * PURPOSES.length + PURPOSES.indexOf(purpose) + 1;
  return {
    ...(PURPOSES.includes(purpose) && { HIVE_CHECKOUT_NUMBER: String(number) }),
    ...(ports && { HIVE_PORT: ports.replace(/ .*/, ''), HIVE_PORTS: ports }),
  };
}
