import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { isInside } from '../../base/text/paths.ts';
import { foldersOf } from '../ecosystems/folders.ts';
import { readIfPresent } from '../workspace/files.ts';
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

function pythonVariables(checkout: string): Record<string, string> {
  const { venv, installs } = foldersOf(checkout);
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV, UV_PROJECT_ENVIRONMENT = '' } = process.env;
  const hasVenv = existsSync(join(venv, 'pyvenv.cfg'));
  // Over a virtualenv, pip refuses `--user` as it does for the user.
  const allowsUser = hasVenv && readFileSync(join(venv, 'pyvenv.cfg'), 'utf8').includes('system-site-packages = true');
  // uv and poetry install into an active environment, and otherwise choose a Python and make their own.
  const isActive = VIRTUAL_ENV || (CONDA_PREFIX && CONDA_DEFAULT_ENV !== 'base');
  return {
    ...(allowsUser && { PYTHONUSERBASE: venv }),
    ...(hasVenv && isActive && { VIRTUAL_ENV: venv }),
    ...(hasVenv && process.env.UV_SYSTEM_PYTHON && { UV_SYSTEM_PYTHON: 'false' }),
    ...(isAbsolute(UV_PROJECT_ENVIRONMENT) && { UV_PROJECT_ENVIRONMENT: join(installs, 'uv-project') }),
  };
}

/** Cargo goes by the times of files, so in a shared folder it would take one checkout's build for another's. */
function cargoVariables(checkout: string): Record<string, string> {
  const { CARGO_TARGET_DIR = '', CARGO_BUILD_TARGET_DIR = '', CARGO_HOME = join(homedir(), '.cargo') } = process.env;
  const settings = ['config.toml', 'config'].map((name) => readIfPresent(join(CARGO_HOME, name)) ?? '');
  const isShared =
    [CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR].some((folder) => isAbsolute(folder)) ||
    settings.some((text) => /^\s*(build\.)?target-dir\s*=/m.test(text));
  return isShared ? { CARGO_TARGET_DIR: join(foldersOf(checkout).all, 'cargo-target') } : {};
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
  const variables = {
    ...pythonVariables(checkout),
    ...cargoVariables(checkout),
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
