import { resolve } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { openProject } from '../../orchestration/project/project.ts';
import { startRun } from '../../orchestration/runs/start.ts';
import type { PullPlan, TaskDraft } from '../../services/config/run-spec.ts';
import { storeAttachments } from '../../services/workspace/attachments.ts';
import { findRepository, isEmptyFolder } from '../../services/workspace/repository.ts';
import { branchToApplyTo } from './apply-target.ts';
import type { Choice, RunRequest } from './choose.ts';
import { choose } from './choose.ts';
import type { FinishedRun, FinishOptions } from './finish.ts';
import { finishRun } from './finish.ts';
import { reviewSubjectOf } from './review-subject.ts';
import type { StartOptions } from './start-point.ts';
import { startPointOf } from './start-point.ts';

export interface TaskOptions extends RunRequest, StartOptions, FinishOptions {
  /** Takes the task from this issue on the forge. `task` is then added to it, and may be empty. */
  issue?: string;
  /** Pushes the change, and opens a pull request with its receipt. */
  pr?: boolean;
  /** Told how the task will be run, before any agent is called. */
  onChoice?(choice: Pick<Choice, 'reading' | 'workflow'>): void;
}

async function withForge(project: Project, options: TaskOptions): Promise<{ task: string; pull?: PullPlan }> {
  const { task, issue, pr, from } = options;
  if (!pr && issue === undefined) return { task };
  return (await import('../forge.ts')).prepareForgeRun(project, task, { issue, pr, from });
}

/** How a task would be run. It calls no agent, and works in an empty folder without making it a repository. */
export async function previewTask(cwd: string, options: TaskOptions): Promise<Choice> {
  const folder = resolve(cwd);
  const { task } =
    options.issue === undefined ? options : await withForge(await openProject(folder), { ...options, pr: false });
  const root =
    (await findRepository(folder))?.root ?? (isEmptyFolder(folder) ? folder : (await openProject(folder)).root);
  return choose(root, { ...options, task });
}

/** Builds, tests and reviews one task. All that can be refused is refused before an agent is called. */
export async function runTask(project: Project, options: TaskOptions): Promise<FinishedRun> {
  const { root } = project;
  if (options.pr && options.apply)
    throw new UsageError('A change is either applied or proposed, not both. Leave out one of the two.');
  const { task, pull } = await withForge(project, options);
  const choice = await choose(root, { ...options, task }, Object.keys(options.agents ?? {}));
  const { config, reading, workflow, picks } = choice;
  if (options.apply) await branchToApplyTo(root);
  const isReview = reading.intent === 'review' && options.from === undefined;
  const { work, notices, ...start } =
    (isReview && (await reviewSubjectOf(root, task))) || (await startPointOf(root, options));
  options.onChoice?.(choice);
  const spec: TaskDraft = {
    title: task,
    task,
    ...start,
    intent: reading.intent,
    workflow,
    given: { work, rejections: [] },
    prove: options.prove ?? false,
    config,
    picks,
    attachments: await storeAttachments(root, options.attach),
    folder: project.folder || undefined,
    pull,
  };
  return finishRun(project, await startRun(project, spec, options, notices), options);
}
