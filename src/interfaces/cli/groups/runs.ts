import { type Command, Option } from 'commander';
import { suggest } from '../../../base/text/nearest.ts';
import { UsageError } from '../../../core/errors.ts';
import { APPROVE, collect, lazily, NO_STRICT, PROVE, repeat, STRICT } from '../define.ts';
import type { GlobalOptions } from '../terminal.ts';

const WAIT = 'sleep through a usage limit, and then go on';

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

/** The options that a first task and a follow-up share. */
function withTaskOptions(command: Command): Command {
  return command
    .option('-f, --file <file>', 'add the text of this file; - is stdin')
    .option('-w, --workflow <name>', 'use this workflow, whatever the intent')
    .option('--intent <name>', 'the kind of task: coding, refactor, review, planning, architecture or research')
    .option('--planner <agent>', 'plan first, with this agent', collect)
    .option('--executor <agent>', 'build with this agent; repeat it for fallbacks', collect)
    .option('--reviewer <agent>', 'review with this agent', collect)
    .option('--plan', 'plan first, and wait for your approval of the plan')
    .option('--attach <file>', 'give every agent this screenshot, log or document; may be repeated', repeat)
    .option('--prove', PROVE)
    .option('--strict', STRICT)
    .option('--no-strict', NO_STRICT)
    .option('--apply', 'bring a verified commit onto the current branch')
    .option('--wait', WAIT);
}

function defineStarting(program: Command): void {
  const run = withTaskOptions(program.command('run [task...]', { isDefault: true }))
    .description('have agents build and review one task, on a branch of its own')
    .option('--from <ref>', 'start from this commit or branch instead of HEAD')
    .option('--dirty', 'take your uncommitted changes along')
    .option('--no-dirty', 'leave them out without asking')
    .option('--issue <number>', 'take the task from this issue on the forge; its address works too')
    .addOption(new Option('--pr', 'push the change and open a pull request with its brief').conflicts('apply'))
    .option('--dry-run', 'show the intent, the workflow and the agents, and call nobody')
    .hook('preAction', () => refuseMistypedCommand(program, run));
  lazily(run, async () => (await import('../commands/run.ts')).run);
  lazily(
    withTaskOptions(program.command('continue [text...]'))
      .usage('[options] [run] <text>')
      .description('ask for more on an ended run, by default the newest'),
    async () => (await import('../commands/continue.ts')).followUp,
  );
}

function defineSteering(program: Command): void {
  const steer = (): Promise<typeof import('../commands/steer.ts')> => import('../commands/steer.ts');
  lazily(
    program
      .command('tell <run> <text...>')
      .description("tell a run's executor something")
      .option('--now', 'break into the step, and keep its files'),
    async () => (await steer()).tellCommand,
  );
  lazily(
    program.command('pause <run>').description('end the step, keep its files, and leave the run waiting'),
    async () => (await steer()).pause,
  );
  lazily(
    program
      .command('shell [run]')
      .description("work by hand in a run's checkout, and have that judged")
      .option('--agent <name>', "open this agent's own interactive program instead of a shell"),
    async () => (await import('../commands/shell.ts')).shell,
  );
  lazily(
    program
      .command('resume [run]')
      .description('go on with an interrupted or waiting run')
      .option('--note <text>', 'tell the agents something')
      .option('--wait', WAIT),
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
    program
      .command('approve <run>')
      .description('say yes to a run that waits for an approval')
      .option('--note <text>', 'tell the agents something')
      .option('--plan <file>', "replace the plan with this file's text")
      .option('--resume', 'let the run go on at once'),
    answer('approve'),
  );
  lazily(
    program
      .command('reject <run>')
      .description('send back a run that waits for an approval')
      .requiredOption('--note <text>', 'what must change')
      .option('--resume', 'let the run go on at once'),
    answer('reject'),
  );
}

function defineDelivery(program: Command): void {
  lazily(
    program
      .command('apply <run>')
      .description("bring a run's change, or the loop's branch, onto your branch")
      .option('--rebase', 'replay its commits on the branch instead of merging')
      .option('--no-commit', 'only stage the change')
      .option(
        '--discard <path>',
        'give up uncommitted work in this file that the executor removed; may be repeated',
        repeat,
      )
      .option('--approve <path>', APPROVE, repeat),
    async () => (await import('../commands/apply.ts')).apply,
  );
  lazily(
    program.command('pr [run]').description("open or update the pull request for a run's change"),
    async () => (await import('../commands/forge.ts')).pr,
  );
}

export function defineRunCommands(program: Command): void {
  program.commandsGroup('One task:');
  defineStarting(program);
  defineSteering(program);
  defineDelivery(program);
}
