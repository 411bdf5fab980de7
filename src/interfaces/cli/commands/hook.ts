import { text } from 'node:stream/consumers';
import { UsageError } from '../../../core/errors.ts';
import type { HookProgram } from '../../../operations/hook/programs.ts';
import { respondToHook } from '../../../operations/hook/respond.ts';
import { stopSignal } from '../exit.ts';

/** Never exits 2 once it has an agent's event, because the programs take that as a block. */
export async function hook(
  program: HookProgram,
  { timeout, user }: { timeout: number; user?: boolean },
): Promise<number> {
  if (process.stdin.isTTY) {
    throw new UsageError(`This command is for ${program} to call. To set that up: hive hook install ${program}`);
  }
  const input = text(process.stdin);
  if (program === 'git') return (await import('./hook-git.ts')).checkPushes(await input);
  const output = await respondToHook(program, input, { seconds: timeout, user, stopSignal });
  if (output) process.stdout.write(`${JSON.stringify(output)}\n`);
  return 0;
}
