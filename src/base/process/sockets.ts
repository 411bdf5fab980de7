import { readFileSync, statSync } from 'node:fs';

/** The sandbox runtime's own, which come and go with each confined command. */
const BRIDGE = /\/(claude|srt)-[^/]*\.sock$/;
/** Sockets that are often mounted into a container, whose own table then lacks them. */
const MOUNTED = ['/run/docker.sock', '/run/podman/podman.sock', '/run/dbus/system_bus_socket'];

function isSocket(path: string): boolean {
  try {
    return statSync(path).isSocket();
  } catch {
    return false;
  }
}

/** The Unix sockets that programs on this Linux machine have open, such as Docker's and the SSH agent's. */
export function machineSockets(): string[] {
  const bound = readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*$/gm) ?? [];
  const paths = new Set([...bound, ...MOUNTED, process.env.SSH_AUTH_SOCK ?? '']);
  return [...paths].filter((path) => !BRIDGE.test(path) && isSocket(path));
}
