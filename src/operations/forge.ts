import { EnvironmentError, messageOf, UsageError } from '../core/errors.ts';
import type { RunResult } from '../core/schemas/run.ts';
import { ForeignCommitsError } from '../orchestration/forges/branch-history.ts';
import { type ConnectOptions, connect } from '../orchestration/forges/connection.ts';
import { Failures } from '../orchestration/forges/errors.ts';
import type { Pull } from '../orchestration/forges/forge.ts';
import { readIssue } from '../orchestration/forges/issue-task.ts';
import { type SyncReport, syncIssues } from '../orchestration/forges/issues.ts';
import { planForRun, planPull } from '../orchestration/forges/plan.ts';
import type { Published } from '../orchestration/forges/publish.ts';
import { isPublishable, publish } from '../orchestration/forges/publish.ts';
import type { Project } from '../orchestration/project/project.ts';
import type { PullPlan } from '../services/config/run-spec.ts';
import { recordProposal } from './proposals.ts';

/** What `--issue` and `--pr` add to a run. All that can be refused is refused here, before an agent is called. */
export async function prepareForgeRun(
  project: Project,
  typed: string,
  options: { issue?: string; pr?: boolean; from?: string },
): Promise<{ task: string; pull?: PullPlan }> {
  const connection = await connect(project);
  const issue = options.issue === undefined ? undefined : await readIssue(connection, options.issue, options.pr);
  const task = [issue?.task, typed].filter(Boolean).join('\n\n');
  return {
    task,
    pull: options.pr
      ? await planPull(connection, { start: options.from ?? 'HEAD', task, issue: issue?.number })
      : undefined,
  };
}

/** A follow-up from the old base would propose the merged change a second time. */
export async function refuseIfMerged(project: Project, url: string): Promise<void> {
  const ask = async (): Promise<Pull> => {
    const connection = await connect(project);
    return connection.forgeAt(await connection.findUpstream()).pull(Number(url.split('/').at(-1)));
  };
  // The work does not need the forge. If that is still away afterwards, the update of the pull request says so.
  const pull = await ask().catch(() => undefined);
  if (pull?.state === 'merged' && pull.url === url)
    throw new UsageError(`${url} is merged, but your branch lacks it. Pull and try again, or start a new run.`);
}

/** A run's result with what became of its pull request. */
export interface ProposedRun extends RunResult {
  pullRequest: Published | null;
  /** Why the forge did not get the work. */
  error?: string;
}

function adviceAfter({ runs }: Project, { id }: RunResult, error: unknown): string {
  if (!(error instanceof ForeignCommitsError)) return `Finish with: hive pr ${id}`;
  return runs.spec(id).check
    ? 'Merge those commits, or force-push your branch if you rewrote them. Then run "hive check" and "hive pr" again.'
    : `Merge the forge's branch into it, switch back, and run: hive continue ${id} "Keep the merged commits"`;
}

/** Opens or updates the pull request of a run that has approved work. A failure at the forge is part of the result. */
export async function propose(project: Project, result: RunResult): Promise<ProposedRun> {
  if (!isPublishable(result)) return { ...result, pullRequest: null };
  try {
    const connection = await connect(project);
    const plan = project.runs.spec(result.id).pull ?? (await planForRun(connection, result));
    const pullRequest = await connection.withLock(() => publish(connection, result, plan));
    recordProposal(project, result.id, pullRequest);
    return { ...result, pullRequest };
  } catch (error) {
    const next = `The work stays on ${result.branch ?? result.commit}. ${adviceAfter(project, result, error)}`;
    const refused = { ...result, pullRequest: null, error: `${messageOf(error)}\n${next}` };
    recordProposal(project, result.id, refused);
    return refused;
  }
}

export function proposeRun(project: Project, run: string | undefined): Promise<ProposedRun> {
  const result = project.runs.find(run);
  const { id, status } = result;
  if (!isPublishable(result))
    throw new UsageError(`Run ${id} is ${status}, with no approved change to propose.`, {
      inTerminal: `See why with: hive show ${id}`,
    });
  return propose(project, result);
}

/** Does all that it can, and then throws for what failed. */
export async function syncBoard(
  project: Project,
  options: ConnectOptions & { label?: string } = {},
): Promise<{ label: string; report: SyncReport }> {
  const connection = await connect(project, options);
  const label = options.label ?? connection.label;
  const failures = new Failures();
  const report = await connection.withLock(() => syncIssues({ ...connection, label }, failures));
  if (failures.messages.length > 0) throw new EnvironmentError(failures.messages.join('\n'));
  return { label, report };
}
