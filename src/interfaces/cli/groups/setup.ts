import { type Command, InvalidArgumentError, Option } from 'commander';
import { SPEND_GROUPS } from '../../../base/store/history.ts';
import { lazily } from '../define.ts';

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

function ageInMs(value: string): number {
  const [, amount, unit = ''] = /^(\d{1,6}) ?([mhdw])$/.exec(value.toLowerCase()) ?? [];
  const minutes = MINUTES[unit];
  if (!minutes) throw new InvalidArgumentError('It must be an age such as 30m, 12h, 7d or 4w.');
  return Number(amount) * minutes * 60_000;
}

function defineUpkeep(program: Command): void {
  lazily(
    program.command('status').description('show what runs, waits and failed'),
    async () => (await import('../commands/status.ts')).status,
  );
  lazily(
    program
      .command('cost')
      .description('show the tokens and money spent')
      .addOption(new Option('--by <group>', 'what to add up by').choices(Object.keys(SPEND_GROUPS)).default('day')),
    async () => (await import('../commands/cost.ts')).cost,
  );
  lazily(
    program
      .command('clean')
      .description('remove idle checkouts, and the logs and merged branches of finished runs')
      .option('--dry-run', 'only list what would go')
      .option('--older-than <age>', 'spare what is newer than this, such as 7d', ageInMs)
      .option('--unmerged', 'also drop the unmerged work of finished runs'),
    async () => (await import('../commands/clean.ts')).clean,
  );
}

function defineFirstSteps(program: Command): void {
  lazily(
    program
      .command('demo')
      .description('watch scripted agents work on a sample repository')
      .option('--live', 'use your own agents, at their usual cost')
      .option('--dashboard', 'watch it in the browser'),
    async () => (await import('../commands/demo.ts')).demo,
  );
  lazily(
    program
      .command('setup')
      .description('find agents, keys and the test command, and write hive.yaml')
      .option('-y, --yes', 'take what is found, without asking')
      .option('--from-ci', 'take the setup, checks and services from the job of your CI that runs the tests')
      .option('--force', 'replace an existing hive.yaml'),
    async () => (await import('../commands/setup.ts')).setup,
  );
  lazily(
    program
      .command('trust [ref]')
      .description("allow the programs and addresses that this repository's hive.yaml names"),
    async () => (await import('../commands/trust.ts')).trust,
  );
  lazily(
    program
      .command('doctor')
      .description('check git, the configuration, the agents and the checks')
      .option('--checks', 'also run the setup and the checks in a clean checkout')
      .option('--live', 'also make one small call to each agent'),
    async () => (await import('../commands/doctor.ts')).doctor,
  );
  lazily(
    program
      .command('config')
      .description('show each setting and where it came from')
      .option('--schema', 'print the JSON Schema of hive.yaml instead'),
    async () => (await import('../commands/config.ts')).config,
  );
  lazily(
    program.command('agents').description('show who would take which role, and why'),
    async () => (await import('../commands/agents.ts')).agents,
  );
  lazily(
    program.command('workflows').description('draw each workflow'),
    async () => (await import('../commands/workflows.ts')).workflows,
  );
}

export function defineSetupCommands(program: Command): void {
  program.commandsGroup('Upkeep:');
  defineUpkeep(program);
  program.commandsGroup('Setting up:');
  defineFirstSteps(program);
  lazily(
    program
      .command('completion <words...>')
      .usage('bash | zsh | fish')
      .description("print the script for a shell's completion")
      .addOption(new Option('--words').hideHelp()),
    async () => (await import('../commands/completion.ts')).completion.bind(undefined, program),
  );
}
