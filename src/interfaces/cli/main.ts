#!/usr/bin/env node
import Module from 'node:module';
import { CommanderError } from 'commander';
import envPaths from 'env-paths';
import { messageOf, UsageError } from '../../core/errors.ts';
import { exitCodeOf, wasStopped } from './exit.ts';
import { defineProgram } from './program.ts';
import { tell } from './terminal.ts';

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

const program = defineProgram();
await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
