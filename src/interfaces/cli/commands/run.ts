import { resolve } from 'node:path';
import { readUserFile } from '../../../base/text/read.ts';
import { MAX_TASK_BYTES } from '../../../base/text/task.ts';
import { UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { openProject, type Project } from '../../../operations/project.ts';
import { type Choice, choose, type RunRequest, startRun } from '../../../orchestration/runs/start.ts';
import { findRepository, isEmptyFolder } from '../../../services/workspace/repository.ts';
import { exitCodeOf, stopSignal } from '../exit.ts';
import { type GlobalOptions, indent, isInteractive, lines, present, tell } from '../terminal.ts';
import { showProgress } from '../views/progress.ts';
import { renderOutcome, renderResult } from '../views/result.ts';
import { drawWorkflow } from '../views/workflow.ts';

export interface RunOptions extends GlobalOptions, Omit<RunRequest, 'task'> {
  file?: string;
  apply?: boolean;
  dryRun?: boolean;
  issue?: string;
  pr?: boolean;
}

async function readTask(words: string[], options: RunOptions): Promise<string | undefined> {
  const { file, C = '.' } = options;
  if (file !== undefined && words.length > 0) throw new UsageError('Give the task as text or with --file, not both.');
  if (file !== undefined) return readUserFile(file === '-' ? file : resolve(C, file), MAX_TASK_BYTES);
  if (words.join() === '-') throw new UsageError('To read the task from standard input, use "--file -".');
  if (words.length > 0) return words.join(' ');
  if (options.issue !== undefined) return '';
  if (!isInteractive(options))
    throw new UsageError('No task was given. Try: hive "make sum() handle negative numbers"');
  const { isCancel, text } = await import('@clack/prompts');
  const answer = await text({
    message: 'What should the team do?',
    validate: (task) => (task?.trim() ? undefined : 'Type a task.'),
  });
  return isCancel(answer) ? undefined : answer;
}

function renderChoice({
  reading: { intent, confidence, keywords },
  workflow,
}: Pick<Choice, 'reading' | 'workflow'>): string {
  const why = keywords.length > 0 ? `keywords: ${keywords.join(', ')}` : 'no keyword';
  return lines(
    `Intent    ${intent} (confidence ${confidence}; ${why})`,
    `Workflow  ${workflow.name}`,
    indent(drawWorkflow(workflow)),
  );
}

async function dryRun(request: RunRequest, options: RunOptions): Promise<number> {
  const folder = resolve(options.C ?? '.');
  const root =
    (await findRepository(folder))?.root ?? (isEmptyFolder(folder) ? folder : (await openProject(folder)).root);
  const choice = await choose(root, request);
  const { reading, workflow } = choice;
  present(options, { ...reading, workflow: workflow.name, lanes: workflow.lanes }, () => renderChoice(choice));
  return 0;
}

async function offerToApply(project: Project, result: RunResult, options: RunOptions): Promise<number> {
  const { select } = await import('@clack/prompts');
  const choices = { keep: 'Leave it on its branch', diff: 'Show the diff', apply: 'Apply it to the current branch' };
  const offered = Object.entries(choices).map(([value, label]) => ({ value, label }));
  for (;;) {
    const chosen = await select({ message: 'What now?', options: offered });
    if (chosen === 'apply') return (await import('./apply.ts')).apply(result.id, options);
    if (chosen !== 'diff') return 0;
    await (await import('./diff.ts')).printDiff(project, result, options);
  }
}

async function applyAfter(project: Project, result: RunResult, options: RunOptions): Promise<number> {
  const { applyTo, renderApplied } = await import('./apply.ts');
  const applied = await applyTo(project, result.id);
  present(options, { ...result, apply: applied }, (shown) =>
    lines('', renderOutcome(shown), renderApplied(shown.apply)),
  );
  return applied.applied ? 0 : 1;
}

export async function run(words: string[], options: RunOptions): Promise<number> {
  const typed = await readTask(words, options);
  if (typed === undefined) return 130;
  const forge = options.pr || options.issue !== undefined ? await import('../../../operations/forge.ts') : undefined;
  const { task, pull } = (await forge?.prepareForgeRun(await openProject(options.C ?? '.'), typed, {
    issue: options.issue,
    pr: options.pr && !options.dryRun,
  })) ?? { task: typed };
  const { workflow, planner, executor, reviewer, prove } = options;
  const request = { task, workflow, planner, executor, reviewer, prove };
  if (options.dryRun) return dryRun(request, options);

  const project = await openProject(options.C ?? '.', { startIfEmpty: true });
  const choice = await choose(project.root, request);
  if (options.apply) await (await import('../../../operations/runs/apply.ts')).branchToApplyTo(project.root);
  tell(renderChoice(choice));
  const { onEvent, close } = await showProgress();
  const result = await startRun(project, { ...choice, pull }, { onEvent, signal: stopSignal() }).finally(close);
  if (forge && pull) return (await import('./forge.ts')).presentWithPull(await forge.propose(project, result), options);
  if (result.status === 'verified' && options.apply) return applyAfter(project, result, options);
  present(options, result, renderResult);
  return result.status === 'verified' && isInteractive(options)
    ? offerToApply(project, result, options)
    : exitCodeOf(result.status);
}
