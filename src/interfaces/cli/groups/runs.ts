import { type Command, Option } from 'commander';
import { suggest } from '../../../base/text/nearest.ts';
import { UsageError } from '../../../core/errors.ts';
import { collect, lazily, wholeNumber } from '../define.ts';
import type { GlobalOptions } from '../terminal.ts';

/** Without the word "run", only one argument that reads like a sentence is a task. */
function refuseMistypedCommand(program: Command, run: Command): void {
  const [first, ...rest] = run.args;
  if (first === undefined || program.args[0] === 'run' || (rest.length === 0 && /\S\s+\S|\p{Script=Han}/u.test(first)))
    return;
  const hint = suggest(
    first,
    program.commands.map((command) => command.name()),
  );
  throw new UsageError(
    `Unknown command "${first}". ${hint}\nA task goes in quotes: hive "make sum() handle negative numbers"`,
  );
}

function defineRun(program: Command): void {
  const run = program
    .command('run [task...]', { isDefault: true })
    .description('build, test and review one task')
    .option('-f, --file <file>', 'read the task from a file; - is stdin')
    .option('-w, --workflow <name>', 'use this workflow, whatever the intent')
    .option('--planner <agent>', 'plan first, with this agent', collect)
    .option('--executor <agent>', 'build with this agent; repeat it for fallbacks', collect)
    .option('--reviewer <agent>', 'review with this agent', collect)
    .option('--prove', 'demand a test that fails before the change and passes after it')
    .option('--apply', 'bring a verified commit onto the current branch')
    .option('--issue <number>', 'take the task from this issue on the forge; its address works too')
    .addOption(new Option('--pr', 'push the change and open a pull request with its receipt').conflicts('apply'))
    .option('--dry-run', 'show the intent, the workflow and the agents, and call nobody')
    .hook('preAction', () => refuseMistypedCommand(program, run));
  lazily(run, async () => (await import('../commands/run.ts')).run);
}

function defineSteering(program: Command): void {
  lazily(
    program
      .command('resume [run]')
      .description('continue an interrupted or waiting run')
      .option('--note <text>', 'tell the agents something'),
    async () => (await import('../commands/resume.ts')).resume,
  );
  lazily(
    program.command('cancel <run>').description('stop a run'),
    async () => (await import('../commands/cancel.ts')).cancel,
  );
  const answer = (decision: 'approve' | 'reject') => async () => {
    const { answer: give } = await import('../commands/answer.ts');
    return (run: string, options: GlobalOptions): Promise<number> => give(decision, run, options);
  };
  lazily(
    program.command('approve <run>').description('say yes to a run that waits for an approval'),
    answer('approve'),
  );
  lazily(
    program
      .command('reject <run>')
      .description('send such a run back')
      .requiredOption('--note <text>', 'what must change'),
    answer('reject'),
  );
  lazily(
    program.command('apply <run>').description("bring a verified run, or the loop's branch, onto the current branch"),
    async () => (await import('../commands/apply.ts')).apply,
  );
  lazily(
    program.command('pr [run]').description("open or update the pull request for a run's change"),
    async () => (await import('../commands/forge.ts')).pr,
  );
  lazily(
    program.command('verify <commit>').description('check a commit against its receipt, and run its checks again'),
    async () => (await import('../commands/verify.ts')).verify,
  );
}

function defineHistory(program: Command): void {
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
      .description("show a run's steps and receipt")
      .option('--markdown', 'only the receipt, as Markdown'),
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
    program.command('diff [run]').description("show a run's change"),
    async () => (await import('../commands/diff.ts')).diff,
  );
  lazily(
    program.command('diagnostics').description('list every failure'),
    async () => (await import('../commands/diagnostics.ts')).diagnostics,
  );
}

export function defineRunCommands(program: Command): void {
  program.commandsGroup('One task:');
  defineRun(program);
  defineSteering(program);
  program.commandsGroup('History:');
  defineHistory(program);
}
