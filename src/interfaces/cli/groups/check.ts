import type { Command } from 'commander';
import { APPROVE, collect, lazily, PROVE, repeat } from '../define.ts';

export function defineCheckCommands(program: Command): void {
  program.commandsGroup('Any change:');
  lazily(
    program
      .command('check [ref]')
      .description('prove your working tree, a commit or a branch; no agent is needed')
      .option('--base <ref>', 'compare with this instead of the default branch')
      .option('--review', 'have the change reviewed too')
      .option('--reviewer <agent>', 'review with this agent', collect)
      .option('--task <text>', 'what the change is meant to do')
      .option('--approve <path>', APPROVE, repeat)
      .option('--prove', PROVE),
    async () => (await import('../commands/check.ts')).check,
  );
  lazily(
    program.command('verify <commit>').description('check a commit against its receipt, and run its checks again'),
    async () => (await import('../commands/verify.ts')).verify,
  );
}
