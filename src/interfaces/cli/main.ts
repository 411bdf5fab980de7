#!/usr/bin/env node
import Module from 'node:module';
import { Command, CommanderError } from 'commander';
import envPaths from 'env-paths';
import packageJson from '../../../package.json' with { type: 'json' };
import { messageOf, UsageError } from '../../core/errors.ts';
import { exitCodeOf, wasStopped } from './exit.ts';
import { defineCheckCommands } from './groups/check.ts';
import { defineHistoryCommands } from './groups/history.ts';
import { defineLoopCommands } from './groups/loop.ts';
import { defineRunCommands } from './groups/runs.ts';
import { defineServeCommands } from './groups/serve.ts';
import { defineSetupCommands } from './groups/setup.ts';
import { tell } from './terminal.ts';

const EXAMPLES = `
Examples:
  hive check
  hive "make sum() handle negative numbers"
  hive run --file task.md --planner codex --executor claude --prove --apply
  hive "review src/auth.ts for security problems"
  hive loop --goal "support CSV export" --jobs 3

Exit codes: 0 success, 1 failed, 2 bad usage, 3 unverified, 4 waiting, 128 + signal cancelled.`;

function report(error: unknown): number {
  const isCommanders = error instanceof CommanderError;
  if (isCommanders && error.exitCode === 0) return 0;
  if (!isCommanders) tell(`hive: ${messageOf(error)}`);
  const message = isCommanders && error.code === 'commander.help' ? 'A subcommand is missing.' : messageOf(error);
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: message }));
  if (wasStopped()) return exitCodeOf('cancelled');
  return isCommanders || error instanceof UsageError ? 2 : 1;
}

// Node 22 and later can keep the compiled code of the commands, which are loaded on demand.
const { enableCompileCache } = Module as { enableCompileCache?(folder: string): void };
enableCompileCache?.(`${envPaths('hive', { suffix: '' }).cache}/code`);

// A reader that has had enough, such as head, must not end a run halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.once('exit', () => (process.exitCode ||= 1));
  });
}

const program = new Command('hive')
  .description(
    'Coding agents plan, build and review as a team. Hive runs the tests, and reports only what it has seen.',
  )
  .usage('[options] ["task" | command]')
  .version(packageJson.version)
  .option('-C <folder>', 'work as if started in this folder')
  .option('--json', 'print one JSON document; progress goes to stderr')
  .configureHelp({ showGlobalOptions: true })
  .helpCommand(true)
  .addHelpText('after', EXAMPLES)
  .exitOverride();
defineCheckCommands(program);
defineRunCommands(program);
defineHistoryCommands(program);
defineLoopCommands(program);
defineSetupCommands(program);
defineServeCommands(program);

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
