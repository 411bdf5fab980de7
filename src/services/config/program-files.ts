// The files of a repository that an agent program obeys. Its own question of trust is not asked in Hive's checkout.

import { parse } from 'jsonc-parser';
import type { AgentSettings } from '../agents/settings.ts';
import { fields, git, tryGit } from '../workspace/git.ts';

/** Each can name programs to start, or an address that gets the user's key. Codex ignores those of an unknown folder. */
const OBEYED: Partial<Record<AgentSettings['type'], string[]>> = {
  claude: ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'],
  gemini: ['.gemini/settings.json', '.gemini/.env', '.env'],
  opencode: ['opencode.json', 'opencode.jsonc', '.opencode'],
};
const HARMLESS_KEYS = ['$schema', 'permissions', 'model'];

export interface ProgramFile {
  program: string;
  path: string;
}

async function isHarmless(root: string, commit: string, path: string): Promise<boolean> {
  if (!path.endsWith('.json')) return false;
  const settings: unknown = parse(await git(root, ['cat-file', '-p', `${commit}:${path}`]));
  return settings instanceof Object && Object.keys(settings).every((key) => HARMLESS_KEYS.includes(key));
}

/** Those that a commit has, for the programs among `types`. By default for all. */
export async function programFilesAt(root: string, commit: string, types?: string[]): Promise<ProgramFile[]> {
  const wanted = Object.entries(OBEYED)
    .filter(([program]) => types?.includes(program) ?? true)
    .flatMap(([program, paths]) => paths.map((path) => ({ program, path })));
  if (wanted.length === 0) return [];
  // A new repository has no commit to list.
  const { stdout } = await tryGit(root, [
    'ls-tree',
    '-z',
    '--name-only',
    commit,
    '--',
    ...wanted.map(({ path }) => path),
  ]);
  const found: ProgramFile[] = [];
  for (const file of wanted.filter(({ path }) => fields(stdout).includes(path)))
    if (!(await isHarmless(root, commit, file.path))) found.push(file);
  return found;
}
