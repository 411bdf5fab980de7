import { Command } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { suggest } from '../../base/text/nearest.ts';
import { UsageError } from '../../core/errors.ts';
import { defineCheckCommands } from './groups/check.ts';
import { defineHistoryCommands } from './groups/history.ts';
import { defineLoopCommands } from './groups/loop.ts';
import { defineRunCommands } from './groups/runs.ts';
import { defineServeCommands } from './groups/serve.ts';
import { defineSetupCommands } from './groups/setup.ts';

/** "hive --help" describes these, and only names the others. */
const FIRST_COMMANDS = ['demo', 'check', 'hook', 'run', 'apply', 'loop', 'doctor'];

const EXAMPLES = `Examples:
  hive check
  hive hook install claude
  hive "make sum() handle negative numbers"
  hive loop --goal "support CSV export" --jobs 3

Exit codes: 0 success, 1 failed, 2 bad usage, 3 unverified, 4 waiting, 128 + signal cancelled.`;

function otherCommands(program: Command): string {
  const others = program.commands.filter((command) => !FIRST_COMMANDS.includes(command.name()));
  const rows = [...new Set(others.map((command) => command.helpGroup()))].map((group) => {
    const names = others.filter((command) => command.helpGroup() === group).map((command) => command.name());
    return `  ${group.padEnd(17)}${names.join(', ')}`;
  });
  return ['More commands, which "hive help COMMAND" explains:', ...rows].join('\n');
}

function showUsageAfterErrors(parent: Command, prefix: string): void {
  for (const command of parent.commands) {
    const name = `${prefix} ${command.name()}`;
    command.showHelpAfterError(`Usage: ${name} ${command.usage()}\n"${name} --help" explains it.`);
    showUsageAfterErrors(command, name);
  }
}

/** Commander answers "hive help" for an unknown command with the first page, and no word on why. */
function refuseUnknownTopic({ args: [first, topic], commands }: Command): void {
  const names = commands.map((command) => command.name());
  if (first === 'help' && topic && topic !== 'help' && !names.includes(topic))
    throw new UsageError(`Unknown command "${topic}". ${suggest(topic, names)}`);
}

export function defineProgram(): Command {
  const program = new Command('hive')
    .description('Hive tests a code change, whoever wrote it, and has coding agents build and review as a team.')
    .usage('[options] ["task" | command]')
    .version(packageJson.version)
    .option('-C <folder>', 'work as if started in this folder')
    .option('--json', 'print one JSON document; progress goes to stderr')
    .configureHelp({ showGlobalOptions: true })
    .helpCommand(true)
    .exitOverride();
  defineCheckCommands(program);
  defineRunCommands(program);
  defineHistoryCommands(program);
  defineLoopCommands(program);
  defineSetupCommands(program);
  defineServeCommands(program);
  showUsageAfterErrors(program, 'hive');
  program.on('beforeHelp', () => refuseUnknownTopic(program));
  // The commands have inherited the settings above, so these hold only for the first page of help.
  return program
    .configureHelp({
      visibleCommands: ({ commands }) =>
        FIRST_COMMANDS.flatMap((name) => commands.filter((command) => command.name() === name)),
      subcommandTerm: (command) => command.name(),
      groupItems: (_, visible) => new Map([[visible[0] instanceof Command ? 'Start with:' : 'Options:', visible]]),
    })
    .addHelpText('after', () => `\n${otherCommands(program)}\n\n${EXAMPLES}`);
}
