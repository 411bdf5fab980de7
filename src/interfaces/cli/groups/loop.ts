import { type Command, Option } from 'commander';
import { PRIORITIES } from '../../../core/priorities.ts';
import { collect, lazily, wholeNumber } from '../define.ts';

function defineBoard(board: Command): void {
  const load = (): Promise<typeof import('../commands/board.ts')> => import('../commands/board.ts');
  lazily(
    board.command('list').description('list unfinished tasks').option('--all', 'finished ones too'),
    async () => (await load()).list,
  );
  lazily(
    board
      .command('add <title>')
      .description('add a task')
      .option('--body <text>', 'the details')
      .addOption(new Option('--priority <priority>', 'normal by default').choices(PRIORITIES))
      .option('--after <id>', 'wait for this task; may be repeated', collect),
    async () => (await load()).add,
  );
  lazily(
    board
      .command('edit <id>')
      .description('change a task')
      .option('--title <text>', 'the new title')
      .option('--body <text>', 'the new details')
      .addOption(new Option('--priority <priority>', 'the new priority').choices(PRIORITIES))
      .option('--after <id>', 'wait for these tasks instead; may be repeated', collect)
      .option('--no-after', 'wait for no task'),
    async () => (await load()).edit,
  );
  lazily(
    board.command('answer <id> <text...>').description('give a blocked task what it needs'),
    async () => (await load()).answer,
  );
  lazily(
    board.command('import <file>').description('add the open items of a Markdown checklist; - is stdin'),
    async () => (await load()).importChecklist,
  );
  lazily(
    board.command('show <id>').description('show a task with its comments and runs'),
    async () => (await load()).show,
  );
  lazily(
    board.command('comment <id> <text>').description("add a comment, which the task's agents get"),
    async () => (await load()).comment,
  );
  lazily(
    board
      .command('sync')
      .description("keep the board and the forge's issues in step")
      .option('--label <name>', 'take issues with this label; forge.label or "hive" by default'),
    async () => (await import('../commands/forge.ts')).sync,
  );
  lazily(board.command('close <id>').description('finish a task without working it'), async () => (await load()).close);
  lazily(board.command('reopen <id>').description('let the loop work a task again'), async () => (await load()).reopen);
}

function defineMemory(memory: Command): void {
  const load = (): Promise<typeof import('../commands/memory.ts')> => import('../commands/memory.ts');
  lazily(memory.command('list').description('list the lessons'), async () => (await load()).list);
  lazily(memory.command('search <words...>').description('find lessons'), async () => (await load()).search);
  lazily(memory.command('add <words...>').description('teach a lesson'), async () => (await load()).add);
  lazily(memory.command('forget <id>').description('remove a lesson'), async () => (await load()).forget);
}

export function defineLoopCommands(program: Command): void {
  program.commandsGroup('Unattended:');
  lazily(
    program
      .command('loop')
      .description('work through a list of tasks, or towards a goal, unattended')
      .option('--goal <text>', 'plan towards this goal until another is given; an empty one ends that')
      .option('-j, --jobs <count>', 'tasks to build side by side', wholeNumber(1))
      .option('--cycles <count>', 'stop after this many cycles', wholeNumber(1))
      .option('--into <branch>', 'land here instead of on hive/integration')
      .option('--pr', 'open a pull request for each task instead of landing it')
      .option('--plan-only', "file the next milestone's tasks, and build nothing")
      .option('--watch', 'wait for new tasks instead of ending'),
    async () => (await import('../commands/loop.ts')).loop,
  );
  lazily(
    program
      .command('worker')
      .description("do steps for other machines' runs, through Temporal")
      .option('-j, --jobs <count>', 'steps to do at once', wholeNumber(1), 2)
      .option('--agent <name>', 'take only the steps of this agent; may be repeated', collect)
      .option('--no-checks', 'leave the tester and command phases to other workers'),
    async () => (await import('../commands/worker.ts')).worker,
  );
  defineBoard(program.command('board').description('the task board'));
  defineMemory(program.command('memory').description('the lessons that the loop has learnt'));
}
