import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { injectedPath } from '../../base/process/injected.ts';
import { isInside } from '../../base/text/paths.ts';
import { foldersOf } from '../ecosystems/folders.ts';
import { WATCH_LOADS_OPTION } from '../ecosystems/node/runner.ts';
import { checkoutVariables, joinSearchPath } from './variables.ts';

const NAMED_FILES = 3;

export interface LoadWatch {
  /** The checkout's variables, and those that make Node and Python tell what they load. */
  env: Record<string, string>;
  /** The project's files that were loaded from outside the checkout. */
  read(): string[];
}

/** Watches one command that judges the checkout. `root` is the user's own checkout. */
export function watchLoads(root: string, checkout: string, scratch: string): LoadWatch {
  const file = join(scratch, `loads-${randomUUID()}`);
  writeFileSync(file, '');
  const variables = checkoutVariables(root, checkout);
  const { startup, all } = foldersOf(checkout);
  return {
    env: {
      ...variables,
      ...(existsSync(startup) && { PYTHONPATH: joinSearchPath(startup, variables.PYTHONPATH) }),
      NODE_OPTIONS: WATCH_LOADS_OPTION + (process.env.NODE_OPTIONS ?? ''),
      HIVE_LOADS_FILE: file,
      HIVE_LOADS_ROOT: root,
    },
    read() {
      // Hive's own folders lie in the user's checkout where that is their home folder, or Hive's repository.
      const own = [realpathSync(checkout), all, scratch, injectedPath('services/ecosystems/node/injected/')];
      const paths = new Set(readFileSync(file, 'utf8').split('\n').filter(Boolean));
      return [...paths].filter((path) => !own.some((folder) => isInside(folder, path))).sort();
    },
  };
}

export function describeForeignCode(command: string, paths: string[]): string {
  const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
  return `\`${command}\` loaded the project's code from outside the checkout that it was to judge: ${paths.slice(0, NAMED_FILES).join(', ')}${more}`;
}
