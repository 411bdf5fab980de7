// What a run's history says of its pull request.
import type { RunResult } from '../core/schemas/run.ts';
import type { Project } from './project.ts';

const OPENED = 'Pull request: ';

/** The notice keeps the forge's answer for those who did not wait for the run, such as the dashboard. */
export function recordProposal(
  { history }: Project,
  id: string,
  { url, error }: { url?: string; error?: string },
): void {
  history.record(id, {
    type: 'notice',
    text: url ? `${OPENED}${url}` : `No pull request was opened or updated. ${error}`,
  });
}

/** The address of the last pull request that one of these runs opened or updated for a change from `base`. */
export function lastProposal({ runs, history }: Project, ids: string[], base: string): string | undefined {
  const notices = ids.filter((run) => runs.find(run).base === base).flatMap((run) => history.find(run, 'notice'));
  return notices.findLast(({ text }) => text.startsWith(OPENED))?.text.slice(OPENED.length);
}

/** Whether an earlier run with the same change has a pull request, which this one should then update. */
export function followsUpProposal(project: Project, { id, base }: RunResult): boolean {
  return lastProposal(project, project.runs.spec(id).thread?.runs ?? [], base) !== undefined;
}
