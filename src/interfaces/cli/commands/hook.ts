import { text } from 'node:stream/consumers';
import { UsageError } from '../../../core/errors.ts';
import type { HookProgram } from '../../../operations/hook/programs.ts';
import { respondToHook } from '../../../operations/hook/respond.ts';
import { stopSignal } from '../exit.ts';

/** Always exits 0 once it has an event, because the programs take exit code 2 as a block. */
export async function hook(program: HookProgram, { timeout }: { timeout: number }): Promise<number> {
  if (process.stdin.isTTY) {
    throw new UsageError(`This command is for ${program} to call. To set that up: hive hook install ${program}`);
  }
  const output = await respondToHook(program, text(process.stdin), { seconds: timeout, stopSignal });
  if (output.decision || output.systemMessage) process.stdout.write(`${JSON.stringify(output)}\n`);
  return 0;
}
