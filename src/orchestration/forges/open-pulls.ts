// What Hive stores about the loop's open pull requests.

import type { Project } from '../project/project.ts';

const OPEN_PULLS = 'forge/pulls';

export interface OpenPull {
  number: number;
  url: string;
  /** The repository that has the pull request, unless it is the remote's own. */
  upstream?: string;
  /** The task and the run that last worked on it. */
  task: string;
  run: string;
  /** The feedback that has gone to the builder. */
  heard: string[];
  revisions: number;
}

/** By the task that each belongs to. */
export function openPulls({ state }: Project): Record<string, OpenPull> {
  return state.get(OPEN_PULLS) ?? {};
}

/** Without `pull`, Hive stops following the task's pull request. */
export function storePull(project: Project, owner: string, pull?: OpenPull): void {
  project.state.set(OPEN_PULLS, { ...openPulls(project), [owner]: pull });
}
