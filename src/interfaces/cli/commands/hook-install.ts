import { realpathSync } from 'node:fs';
import { UsageError } from '../../../core/errors.ts';
import { installedAgents, installHook, type SettingsEdit, uninstallHook } from '../../../operations/hook/install.ts';
import { HOOK_AGENTS, HOOK_PROGRAMS, type HookProgram, PROTOCOLS } from '../../../operations/hook/programs.ts';
import { type GlobalOptions, lines, present } from '../terminal.ts';

interface Options extends GlobalOptions {
  user?: boolean;
  timeout: number;
}

function renderInstalled({ program, file, changed, isTracked }: SettingsEdit): string {
  return lines(
    changed ? `Added Hive's hook to ${file}.` : `Hive's hook is in ${file} already.`,
    isTracked && '  Git tracks that file. The hook names paths on this machine, so keep it out of your commits.',
    program !== 'git' && `  ${PROTOCOLS[program].activation}`,
  );
}

/** With a program's name, the JSON is that one's edit. Without, it is a list. */
export async function install(named: HookProgram | undefined, options: Options): Promise<number> {
  const { C: folder = '.', user, timeout } = options;
  const programs = named ? [named] : installedAgents();
  if (programs.length === 0) throw new UsageError(`No agent was found. Name one of: ${HOOK_PROGRAMS.join(', ')}.`);
  // A program that was started from a desktop or an editor may have neither hive nor node on its PATH.
  const hive = [process.execPath, realpathSync(process.argv[1] ?? '')];
  const edits: SettingsEdit[] = [];
  for (const program of programs) edits.push(await installHook({ program, folder, user }, hive, timeout));
  present(options, named ? edits[0] : edits, (shown) =>
    lines(
      ...[shown ?? []].flat().map(renderInstalled),
      user && 'It checks a repository once you have run "hive trust" or "hive check" there.',
      `To undo it: ${['hive hook uninstall', named, user && '--user'].filter(Boolean).join(' ')}`,
    ),
  );
  return 0;
}

export async function uninstall(named: HookProgram | undefined, options: Options): Promise<number> {
  const { C: folder = '.', user } = options;
  const edits: SettingsEdit[] = [];
  for (const program of named ? [named] : user ? HOOK_AGENTS : HOOK_PROGRAMS)
    edits.push(await uninstallHook({ program, folder, user }));
  present(options, named ? edits[0] : edits, (shown) => {
    const removed = [shown ?? []].flat().filter(({ changed }) => changed);
    return (
      lines(...removed.map(({ file }) => `Removed Hive's hook from ${file}.`)) || "Hive's hook was not installed there."
    );
  });
  return 0;
}
