import { UsageError } from '../../../core/errors.ts';
import type { Project } from '../../../operations/project.ts';
import { openProject } from '../../../operations/project.ts';
import { namesOwnChanges } from '../../../operations/runs/review-subject.ts';
import type { TaskOptions } from '../../../operations/runs/start.ts';
import { previewTask, runTask } from '../../../operations/runs/start.ts';
import { hasUncommittedChanges } from '../../../services/workspace/repository.ts';
import { askingForTrust } from '../ask-trust.ts';
import { askChoice, askText, attachedFiles, readText } from '../input.ts';
import { runAndAskNext } from '../show-run.ts';
import type { GlobalOptions } from '../terminal.ts';
import { isInteractive, present } from '../terminal.ts';
import { renderChoice } from '../views/workflow.ts';

export interface RunCommandOptions extends GlobalOptions, Omit<TaskOptions, 'task'> {
  file?: string;
  dryRun?: boolean;
}

const TAKE_ALONG = 'Take them along';

async function readTask(words: string[], options: RunCommandOptions): Promise<string | undefined> {
  const given = (await readText(words, options)) ?? (options.issue === undefined ? undefined : '');
  if (given !== undefined) return given;
  if (isInteractive(options)) return askText('What should the team do?');
  throw new UsageError(
    'No task was given. Try: hive "make sum() handle negative numbers"\n"hive --help" lists the commands.',
  );
}

/** On a terminal, uncommitted work is not left out without asking. Null if the user backs out. */
async function isDirtyWanted(
  { root }: Project,
  task: string,
  options: RunCommandOptions,
): Promise<boolean | undefined | null> {
  const isSettled = options.dirty !== undefined || options.from !== undefined || options.pr || namesOwnChanges(task);
  if (isSettled || !isInteractive(options) || !(await hasUncommittedChanges(root))) return options.dirty;
  const chosen = await askChoice('You have uncommitted changes.', [TAKE_ALONG, 'Leave them out, and start from HEAD']);
  return chosen === undefined ? null : chosen === TAKE_ALONG;
}

export async function run(words: string[], options: RunCommandOptions): Promise<number> {
  const task = await readTask(words, options);
  if (task === undefined) return 130;
  if (options.dryRun) {
    const choice = await previewTask(options.C ?? '.', { ...options, task });
    const { reading, workflow } = choice;
    present(options, { ...reading, workflow: workflow.name, lanes: workflow.lanes }, () => renderChoice(choice));
    return 0;
  }
  const project = await openProject(options.C ?? '.', { startIfEmpty: true });
  const dirty = await isDirtyWanted(project, task, options);
  if (dirty === null) return 130;
  // Asked here, so that a typed task need not be typed again.
  return askingForTrust(options, () =>
    runAndAskNext(project, options, (controls) =>
      runTask(project, { ...options, task, dirty, attach: attachedFiles(options), ...controls }),
    ),
  );
}
