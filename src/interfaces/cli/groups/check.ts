import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_HOOK_SECONDS, HOOK_PROGRAMS } from '../../../operations/hook/programs.ts';
import { collect, lazily, NO_STRICT, PROVE, repeat, STRICT, wholeNumber } from '../define.ts';

function secondsUpToADay(value: string): number {
  const seconds = wholeNumber(1)(value);
  if (seconds > 86_400) throw new InvalidArgumentError('It is in seconds, and at most 86400.');
  return seconds;
}

function defineHook(program: Command): void {
  const hook = program
    .command('hook')
    .usage('[install | uninstall] [program] [options]')
    .description("check a chat agent's work when it stops, or commits before a push")
    .addArgument(new Argument('<program>').choices(HOOK_PROGRAMS))
    .option('--user', 'install in your own settings, for every repository')
    .option('--timeout <seconds>', 'give up on a check after this long', secondsUpToADay, DEFAULT_HOOK_SECONDS);
  lazily(hook, async () => (await import('../commands/hook.ts')).hook);
  const actions = {
    install: "add the hook to the program's settings",
    uninstall: "remove the hook from the program's settings",
  };
  for (const name of ['install', 'uninstall'] as const) {
    lazily(
      hook
        .command(name)
        .description(actions[name])
        .addArgument(new Argument('[program]', 'by default, every agent that is found').choices(HOOK_PROGRAMS)),
      async () => (await import('../commands/hook-install.ts'))[name],
    );
  }
}

export function defineCheckCommands(program: Command): void {
  program.commandsGroup('Any change:');
  lazily(
    program
      .command('check [ref]')
      .description('test your working tree, a commit or a branch; no agent is needed')
      .option('--base <ref>', 'compare with this instead of the default branch')
      .option('--review', 'have the change reviewed too')
      .option('--reviewer <agent>', 'review with this agent', collect)
      .option('--task <text>', 'what the change is meant to do')
      .option(
        '--approve <path>',
        "accept the change to this test file or setting, or this file's gaps; may be repeated",
        repeat,
      )
      .option('--prove', PROVE)
      .option('--strict', STRICT)
      .option('--no-strict', NO_STRICT)
      .option('--quick', 'run only the tests that the change can reach; gives no receipt')
      .option('--fresh', 'run the tests even if this tree has passed before')
      .option('--explain', 'run nothing; say what each file is taken for, and what would run')
      .addOption(
        new Option('--github', 'in GitHub Actions: check the pull request, write the summary and annotate').conflicts([
          'base',
          'approve',
          'quick',
          'explain',
        ]),
      )
      .option('--approval-label <name>', 'with --github: adding this label approves changed tests', 'tests-approved')
      .addOption(
        new Option('--gitlab', 'in GitLab CI: check the merge request, and write hive-report.xml').conflicts([
          'github',
          'base',
          'approve',
          'quick',
          'explain',
        ]),
      )
      .option('--self-approval', 'with --github or --gitlab: let the author approve changed tests'),
    async () => (await import('../commands/check.ts')).check,
  );
  lazily(
    program
      .command('compare')
      .usage('[ref] [options] -- <command>')
      .argument('[words...]')
      .description('run a command before and after your change, and show what differs')
      .option('--base <ref>', 'compare with this instead of the default branch'),
    async () => (await import('../commands/compare.ts')).compare,
  );
  defineHook(program);
  lazily(
    program
      .command('verify <commit>')
      .description('check a commit against its receipt, and run its checks and probes again'),
    async () => (await import('../commands/verify.ts')).verify,
  );
}
