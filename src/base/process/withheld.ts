/** Where Hive looks for a forge's token. */
export const TOKEN_VARIABLES = {
  github: ['GH_TOKEN', 'GITHUB_TOKEN'],
  enterprise: ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'],
  gitlab: ['GITLAB_TOKEN'],
  gitea: ['GITEA_TOKEN'],
};

/** Laid over the environment of every agent, check, setup and hook. */
export const WITHHELD: Record<string, undefined> = Object.fromEntries(
  Object.values(TOKEN_VARIABLES).flatMap((names) => names.map((name) => [name, undefined])),
);

export function withhold(names: string[]): void {
  for (const name of names) WITHHELD[name] = undefined;
}

/** Git sets these for a hook. Inherited, they would aim every git command at the user's repository. */
const GIT_LOCATIONS = new Set(
  (
    'DIR WORK_TREE IMPLICIT_WORK_TREE COMMON_DIR INDEX_FILE PREFIX CONFIG NAMESPACE OBJECT_DIRECTORY ' +
    'ALTERNATE_OBJECT_DIRECTORIES QUARANTINE_PATH SHALLOW_FILE GRAFT_FILE'
  )
    .split(' ')
    .map((name) => `GIT_${name}`),
);

/** This process's environment, as git and every other child gets it. */
export function inheritedEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_LOCATIONS.has(name)));
}
