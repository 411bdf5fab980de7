import type { Command } from 'commander';
import { lazily, wholeNumber } from '../define.ts';

function withBinding(command: Command): Command {
  return command
    .option('--port <port>', '4483 by default, or a free one if that is taken; 0 for any free one', wholeNumber(0))
    .option('--host <address>', '127.0.0.1 by default, which only this machine can reach');
}

export function defineServeCommands(program: Command): void {
  program.commandsGroup('Servers:');
  lazily(
    withBinding(program.command('dashboard').description('open the dashboard, starting the server if none runs')),
    async () => (await import('../commands/dashboard.ts')).dashboard,
  );
  lazily(
    withBinding(program.command('serve').description('serve the dashboard and the HTTP API')),
    async () => (await import('../commands/serve.ts')).serve,
  );
  lazily(
    program.command('preview [run]').description("start the application of a run's result or a branch, on sample data"),
    async () => (await import('../commands/preview.ts')).preview,
  );
  lazily(
    program.command('mcp').description('serve an agent over MCP on stdin and stdout'),
    async () => (await import('../commands/mcp.ts')).mcp,
  );
}
