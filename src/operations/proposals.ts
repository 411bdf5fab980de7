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

/** Whether an earlier run with the same change has a pull request, which this one should then update. */
export function followsUpProposal({ runs, history }: Project, { id, base }: RunResult): boolean {
  const sameChange = (runs.spec(id).thread?.runs ?? []).filter((run) => runs.find(run).base === base);
  return sameChange.some((run) => history.find(run, 'notice').some(({ text }) => text.startsWith(OPENED)));
}
