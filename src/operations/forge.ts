import { messageOf, UsageError } from '../core/errors.ts';
import type { RunResult } from '../core/schemas/run.ts';
import { connect } from '../orchestration/forges/connection.ts';
import { syncIssues } from '../orchestration/forges/issues.ts';
import type { Published } from '../orchestration/forges/publish.ts';
import { isPublishable, planPull, publish } from '../orchestration/forges/publish.ts';
import { readIssue } from '../orchestration/forges/trust.ts';
import type { Project } from '../orchestration/project/project.ts';
import type { PullPlan } from '../services/config/run-spec.ts';

/** What `--issue` and `--pr` add to a run. All that can be refused is refused here, before an agent is called. */
export async function prepareForgeRun(
  project: Project,
  typed: string,
  options: { issue?: string; pr?: boolean },
): Promise<{ task: string; pull?: PullPlan }> {
  const connection = await connect(project);
  const issue = options.issue === undefined ? undefined : await readIssue(connection, options.issue);
  const task = [issue?.task, typed].filter(Boolean).join('\n\n');
  return { task, pull: options.pr ? await planPull(connection, 'HEAD', task, issue?.number) : undefined };
}

/** A run's result with what became of its pull request. */
export interface ProposedRun extends RunResult {
  pullRequest: Published | null;
  /** Why the forge did not get the work. */
  error?: string;
}

/** Opens or updates the pull request of a run that has approved work. A failure at the forge is part of the result. */
export async function propose(project: Project, result: RunResult): Promise<ProposedRun> {
  if (!isPublishable(result)) return { ...result, pullRequest: null };
  try {
    const connection = await connect(project);
    const { pull, task } = project.runs.spec(result.id);
    const plan = pull ?? (await planPull(connection, result.base, task));
    return { ...result, pullRequest: await connection.alone(() => publish(connection, result, plan)) };
  } catch (error) {
    const way = `The work stays on ${result.branch}. Finish with: hive pr ${result.id}`;
    return { ...result, pullRequest: null, error: `${messageOf(error)}\n${way}` };
  }
}

export function proposeRun(project: Project, run: string | undefined): Promise<ProposedRun> {
  const result = project.runs.find(run);
  const { id, status } = result;
  if (!isPublishable(result)) throw new UsageError(`Run ${id} is ${status}, with no approved change to propose.`);
  return propose(project, result);
}

export async function syncBoard(
  project: Project,
  wanted?: string,
): Promise<{ label: string; report: Awaited<ReturnType<typeof syncIssues>> }> {
  const connection = await connect(project);
  const label = wanted ?? connection.label;
  return { label, report: await connection.alone(() => syncIssues({ ...connection, label })) };
}
