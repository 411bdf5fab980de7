import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { isInside } from '../../base/text/paths.ts';
import { foldersOf } from '../ecosystems/folders.ts';
import { ECOSYSTEMS } from '../ecosystems/table.ts';
import { separatingVariables } from './ports.ts';

const SEARCH_PATHS = ['PATH', 'PYTHONPATH', 'MYPYPATH', 'NODE_PATH', 'RUBYLIB', 'PERL5LIB'];

export function joinSearchPath(...entries: (string | undefined)[]): string {
  return entries.filter(Boolean).join(delimiter);
}

function redirect(entry: string, root: string, checkout: string): string {
  const real = isAbsolute(entry) && existsSync(entry) ? realpathSync(entry) : entry;
  if (!isAbsolute(real) || !isInside(root, real)) return entry;
  const moved = join(checkout, relative(root, real));
  return existsSync(moved) ? moved : entry;
}

/**
 * The variables for all that runs in a checkout: setup, agents, hooks and checks. Search paths that lead into the
 * user's checkout `root` lead into this one, and what was installed for this checkout comes first.
 * An agent's `own` variables take the place of those that Hive was started with.
 */
export function checkoutVariables(
  root: string,
  checkout: string,
  own: Record<string, string> = {},
): Record<string, string> {
  const variables: Record<string, string> = {
    ...Object.assign({}, ...ECOSYSTEMS.map(({ variablesOf }) => variablesOf?.(checkout))),
    ...separatingVariables(checkout),
    ...own,
  };
  for (const name of SEARCH_PATHS) {
    const entries = (own[name] ?? process.env[name])?.split(delimiter);
    if (entries) variables[name] = entries.map((entry) => redirect(entry, root, checkout)).join(delimiter);
  }
  const { venv, installs } = foldersOf(checkout);
  const programs = [join(venv, 'bin'), join(venv, 'Scripts'), join(installs, 'bin')].filter(existsSync);
  return { ...variables, PATH: joinSearchPath(...programs, variables.PATH) };
}
