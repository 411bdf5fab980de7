import type { Command } from 'commander';
import { lazily, wholeNumber } from '../define.ts';

export function defineHistoryCommands(program: Command): void {
  program.commandsGroup('History:');
  lazily(
    program
      .command('runs')
      .description('list runs, newest first')
      .option('-n, --limit <count>', 'how many', wholeNumber(1)),
    async () => (await import('../commands/runs.ts')).runs,
  );
  lazily(
    program
      .command('show [run]')
      .description("show a run's brief, steps, plan and reviews, or what a branch would bring")
      .option('--markdown', 'only the brief, as Markdown'),
    async () => (await import('../commands/show.ts')).show,
  );
  lazily(
    program
      .command('logs [run]')
      .description("show a run's prompts and output")
      .option('--phase <name>', 'of this phase only')
      .option('-f, --follow', 'keep printing until the run ends'),
    async () => (await import('../commands/logs.ts')).logs,
  );
  lazily(
    program
      .command('diff [run]')
      .description("show a run's change, or what a branch would bring")
      .option('--last', "only the last follow-up's part"),
    async () => (await import('../commands/diff.ts')).diff,
  );
  lazily(
    program.command('diagnostics').description('list every failure'),
    async () => (await import('../commands/diagnostics.ts')).diagnostics,
  );
}
