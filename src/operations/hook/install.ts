import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.ts';
import { writeWhole } from '../../services/workspace/files.ts';
import { findRepository } from '../../services/workspace/repository.ts';
import { type HookProgram, PROTOCOLS } from './programs.ts';
import { withHook, withoutHook } from './settings-file.ts';

/** The program waits this much longer than the hook checks, so that the hook can clean up and answer. */
const GRACE_SECONDS = 30;
const BOM = '\uFEFF';

export interface HookPlace {
  program: HookProgram;
  folder: string;
  /** The user's settings instead of the repository's. */
  user?: boolean;
}

export interface SettingsEdit {
  file: string;
  changed: boolean;
}

async function settingsFileOf({ program, folder, user }: HookPlace): Promise<string> {
  if (user) return PROTOCOLS[program].userFile();
  const repository = await findRepository(resolve(folder));
  if (!repository) throw new UsageError(`${resolve(folder)} is not in a git repository. For all of them, add --user.`);
  return join(repository.root, PROTOCOLS[program].projectFile);
}

function editSettings(file: string, edit: (text: string) => string): SettingsEdit {
  try {
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
    const saved = existsSync(file) ? decoder.decode(readFileSync(file)) : '';
    const bom = saved.startsWith(BOM) ? BOM : '';
    const before = saved.trim() ? saved.slice(bom.length) : '{}\n';
    const after = edit(before);
    if (after === before) return { file, changed: false };
    if (/^{\s*}\s*$/.test(after) && !lstatSync(file).isSymbolicLink()) rmSync(file);
    else writeWhole(file, bom + after);
    return { file, changed: true };
  } catch (error) {
    throw new UsageError(`Cannot edit ${file}: ${messageOf(error)}.`);
  }
}

/** `command` is the shell command that runs the hook, which checks for at most `seconds`. */
export async function installHook(place: HookPlace, command: string, seconds: number): Promise<SettingsEdit> {
  const { events, timeoutUnitsPerSecond } = PROTOCOLS[place.program];
  const timeout = (seconds + GRACE_SECONDS) * timeoutUnitsPerSecond;
  return editSettings(await settingsFileOf(place), (text) =>
    withHook(text, Object.values(events), { type: 'command', command, timeout }),
  );
}

export async function uninstallHook(place: HookPlace): Promise<SettingsEdit> {
  return editSettings(await settingsFileOf(place), withoutHook);
}
