import { realpathSync } from 'node:fs';
import { shellWord } from '../../../base/text/shell-word.ts';
import { installHook, uninstallHook } from '../../../operations/hook/install.ts';
import { type HookProgram, PROTOCOLS } from '../../../operations/hook/programs.ts';
import { type GlobalOptions, lines, present } from '../terminal.ts';

interface Options extends GlobalOptions {
  user?: boolean;
  timeout: number;
}

export async function install(program: HookProgram, options: Options): Promise<number> {
  const { C: folder = '.', user, timeout } = options;
  // A program that was started from a desktop or an editor may have neither hive nor node on its PATH.
  const words = [process.execPath, realpathSync(process.argv[1] ?? ''), 'hook', program, '--timeout', `${timeout}`];
  const edit = await installHook({ program, folder, user }, words.map(shellWord).join(' '), timeout);
  present(options, edit, ({ file, changed }) =>
    lines(
      changed ? `Added Hive's hook to ${file}.` : `Hive's hook is in ${file} already.`,
      !user && 'It names paths on this machine, so keep it out of your commits.',
      PROTOCOLS[program].activation,
      `To undo it: hive hook uninstall ${program}${user ? ' --user' : ''}`,
    ),
  );
  return 0;
}

export async function uninstall(program: HookProgram, options: Options): Promise<number> {
  const edit = await uninstallHook({ program, folder: options.C ?? '.', user: options.user });
  present(options, edit, ({ file, changed }) =>
    changed ? `Removed Hive's hook from ${file}.` : `Hive's hook is not in ${file}.`,
  );
  return 0;
}
