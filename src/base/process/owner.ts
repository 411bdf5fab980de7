import { findProcess } from './table.ts';

/** Names one process by its pid and start time, so that a reused pid is never taken for it. */
export type Owner = string;

let self: Owner | undefined;

export function thisOwner(): Owner {
  self ??= `${process.pid}@${findProcess(process.pid)?.started}`;
  return self;
}

export function parseOwner(owner: Owner): { pid: number; started: number } {
  const [pid, started] = owner.split('@');
  return { pid: Number(pid), started: Number(started) };
}

export function isAlive(owner: Owner): boolean {
  if (owner === thisOwner()) return true;
  const { pid, started } = parseOwner(owner);
  return findProcess(pid)?.started === started;
}
