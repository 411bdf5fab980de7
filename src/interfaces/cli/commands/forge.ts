import { messageOf, UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/result.ts';
import { connect } from '../../../orchestration/forges/connection.ts';
import { syncIssues } from '../../../orchestration/forges/issues.ts';
import { isPublishable, type Published, planPull, publish } from '../../../orchestration/forges/publish.ts';
import { readIssue } from '../../../orchestration/forges/trust.ts';
import { openProject, type Project } from '../../../orchestration/project.ts';
import type { PullPlan } from '../../../services/config/run-spec.ts';
import { exitCodeOf } from '../exit.ts';
import { type GlobalOptions, lines, paint, present, table } from '../terminal.ts';
import { renderNext, renderOutcome } from '../views/result.ts';

/** What `--issue` and `--pr` add to a run. All that can be refused is refused here, before an agent is called. */
export async function prepareRun(
  typed: string,
  options: GlobalOptions & { issue?: string; pr?: boolean; dryRun?: boolean },
): Promise<{ task: string; pull?: PullPlan }> {
  const connection = await connect(await openProject(options.C ?? '.'));
  const issue = options.issue === undefined ? undefined : await readIssue(connection, options.issue);
  const task = [issue?.task, typed].filter(Boolean).join('\n\n');
  const wantsPull = options.pr && !options.dryRun;
  return { task, pull: wantsPull ? await planPull(connection, 'HEAD', task, issue?.number) : undefined };
}

async function propose(project: Project, result: RunResult & { commit: string }): Promise<Published> {
  const connection = await connect(project);
  const { pull, task } = project.runs.spec(result.id);
  const plan = pull ?? (await planPull(connection, result.base, task));
  return connection.alone(() => publish(connection, result, plan));
}

/** Prints a run's result with what became of its pull request. */
export async function presentWithPull(project: Project, result: RunResult, options: GlobalOptions): Promise<number> {
  const outcome: { pullRequest: Published | null; error?: string } = { pullRequest: null };
  try {
    if (isPublishable(result)) outcome.pullRequest = await propose(project, result);
  } catch (error) {
    outcome.error = `${messageOf(error)}\nThe work stays on ${result.branch}. Finish with: hive pr ${result.id}`;
  }
  present(options, { ...result, ...outcome }, ({ pullRequest, error, ...shown }) =>
    lines(
      '',
      renderOutcome(shown),
      pullRequest
        ? `${pullRequest.draft ? 'Draft pull request' : 'Pull request'}: ${paint('cyan', pullRequest.url)}`
        : lines(`No pull request was opened or updated. ${error ?? ''}`.trim(), !error && renderNext(shown)),
    ),
  );
  return outcome.error ? 1 : exitCodeOf(result.status);
}

export async function pr(run: string | undefined, options: GlobalOptions): Promise<number> {
  const project = await openProject(options.C ?? '.');
  const result = project.runs.find(run);
  const { id, status } = result;
  if (!isPublishable(result)) throw new UsageError(`Run ${id} is ${status}, with no approved change to propose.`);
  return presentWithPull(project, result, options);
}

export async function sync(options: GlobalOptions & { label?: string }): Promise<number> {
  const connection = await connect(await openProject(options.C ?? '.'));
  const { label = connection.label } = options;
  const report = await connection.alone(() => syncIssues({ ...connection, label }));
  present(options, report, ({ added, filed, closed, ignored }) => {
    const rows = [
      ...added.map(({ task, issue, title }) => ['added', task, `#${issue}`, title]),
      ...filed.map(({ task, issue, title }) => ['filed', task, `#${issue}`, title]),
      ...closed.map((task) => ['closed', task, '', 'Its issue was closed.']),
      ...ignored.map((issue) => ['ignored', '', `#${issue}`, 'Nobody with write access wrote or labelled it.']),
    ];
    return table(rows) || `No new issue has the label "${label}".`;
  });
  return 0;
}
