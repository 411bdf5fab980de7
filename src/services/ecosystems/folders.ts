import { join } from 'node:path';

/** The folders that Hive keeps for one checkout, among its notes beside it. */
export interface EnvironmentFolders {
  all: string;
  /** Takes what `setup` would install into the user's own environment. */
  installs: string;
  venv: string;
  /** What Python loads when it starts. */
  startup: string;
  /** The stand-ins for package managers. */
  shims: string;
}

export function foldersOf(checkout: string): EnvironmentFolders {
  const all = join(`${checkout}.notes`, 'environment');
  const installs = join(all, 'installs');
  return { all, installs, venv: join(installs, 'venv'), startup: join(all, 'startup'), shims: join(all, 'shims') };
}
