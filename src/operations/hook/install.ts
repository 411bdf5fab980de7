import { chmodSync, existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quote } from 'shell-quote';
import which from 'which';
import { injectedPath } from '../../base/process/injected.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import { addTrusted, REPOSITORY } from '../../services/config/trust-record.ts';
import { writeWhole } from '../../services/workspace/files.ts';
import { findRepository, type Repository } from '../../services/workspace/repository.ts';
import { exclude, stopExcluding } from './exclusion.ts';
import { HOOK_AGENTS, type HookAgent, type HookProgram, PROTOCOLS } from './programs.ts';
import { withHook, withoutHook } from './settings-file.ts';

/** The program waits this much longer than the hook checks, so that the hook can clean up and answer. */
const GRACE_SECONDS = 30;
const BOM = '\uFEFF';
/** Marks a file that is wholly Hive's. */
const MARK = 'Written by "hive hook install".';
const EMPTY_SETTINGS = /^({\s*("version":\s*1\s*)?})?\s*$/;

export interface HookPlace {
  program: HookProgram;
  folder: string;
  /** The user's settings instead of the repository's. */
  user?: boolean;
}

export interface SettingsEdit {
  program: HookProgram;
  file: string;
  changed: boolean;
  /** Git tracks the file, so the user must keep the change out of their commits. */
  isTracked?: boolean;
}

/** The agents that this user has: on the PATH, or with a folder of settings. */
export function installedAgents(): HookAgent[] {
  return HOOK_AGENTS.filter((agent) => {
    const { commands, home } = PROTOCOLS[agent];
    return existsSync(home()) || commands.some((command) => which.sync(command, { nothrow: true }));
  });
}

async function locate({ program, folder, user }: HookPlace): Promise<{ file: string; repository?: Repository }> {
  if (user && program === 'git')
    throw new UsageError('The hook for git is installed in each repository. Leave out --user.');
  if (user && program !== 'git') return { file: join(PROTOCOLS[program].home(), PROTOCOLS[program].userFile) };
  const repository = await findRepository(resolve(folder));
  if (!repository) throw new UsageError(`${resolve(folder)} is not in a git repository. For all of them, add --user.`);
  const file =
    program === 'git'
      ? join(repository.hooksFolder, 'pre-push')
      : join(repository.root, PROTOCOLS[program].projectFile);
  return { file, repository };
}

/** Returns whether the file changed. One that is left empty is removed. */
function editFile(file: string, edit: (text: string) => string): boolean {
  try {
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
    const saved = existsSync(file) ? decoder.decode(readFileSync(file)) : '';
    const bom = saved.startsWith(BOM) ? BOM : '';
    const before = saved.slice(bom.length);
    const after = edit(before);
    if (after === before) return false;
    if (EMPTY_SETTINGS.test(after) && !lstatSync(file).isSymbolicLink()) rmSync(file);
    else writeWhole(file, bom + after);
    return true;
  } catch (error) {
    throw new UsageError(`Cannot edit ${file}: ${messageOf(error)}.`);
  }
}

function ownFile(program: HookProgram, words: string[]): string {
  if (program === 'git') return `#!/bin/sh\n# ${MARK}\nexec ${quote(words)}\n`;
  const plugin = pathToFileURL(injectedPath('operations/hook/injected/opencode-hook.mjs')).href;
  return `// ${MARK}\nimport { hookPlugin } from ${JSON.stringify(plugin)};\n\nexport const hive = hookPlugin(${JSON.stringify(words)});\n`;
}

/** `hive` is the command that starts Hive. An agent's hook checks for at most `seconds`. */
export async function installHook(place: HookPlace, hive: string[], seconds: number): Promise<SettingsEdit> {
  const { program, user } = place;
  const { file, repository } = await locate(place);
  const words = [
    ...hive,
    'hook',
    program,
    ...(program === 'git' ? [] : ['--timeout', `${seconds}`]),
    ...(user ? ['--user'] : []),
  ];
  const layout = program !== 'git' && PROTOCOLS[program].layout;
  const changed = editFile(file, (text) => {
    if (layout) {
      const handler = { type: 'command', command: quote(words), ...layout.limits(seconds + GRACE_SECONDS) } as const;
      return withHook(text.trim() ? text : '{}\n', layout, handler);
    }
    if (!text.trim() || text.includes(MARK)) return ownFile(program, words);
    throw new Error(
      program === 'git' ? 'it is a hook of your own. Have it run "hive hook git" with its input' : "it is not Hive's",
    );
  });
  if (program === 'git') chmodSync(file, 0o755);
  if (!repository) return { program, file, changed };
  addTrusted(repository.gitFolder, [REPOSITORY]);
  const isInWorkingTree = file.startsWith(repository.root) && !file.startsWith(join(repository.gitFolder, '/'));
  return { program, file, changed, isTracked: isInWorkingTree && !(await exclude(repository, file)) };
}

export async function uninstallHook(place: HookPlace): Promise<SettingsEdit> {
  const { program } = place;
  const { file, repository } = await locate(place);
  const changed = editFile(file, (text) => {
    if (program !== 'git' && PROTOCOLS[program].layout) return text.trim() ? withoutHook(text) : text;
    return text.includes(MARK) ? '' : text;
  });
  if (repository) stopExcluding(repository, file);
  return { program, file, changed };
}
