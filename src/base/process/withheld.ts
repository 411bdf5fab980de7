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
