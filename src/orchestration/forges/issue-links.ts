// What Hive stores about the issues of its tasks.

import type { Project } from '../project/project.ts';

const FOLLOWED = 'forge/followed';

export interface IssueLink {
  issue: number;
  /** The repository that has the issue, unless it is the remote's own. */
  upstream?: string;
  /** The id of the issue's last comment that was read. */
  heard: number;
  /** How many of Hive's comments on the task the issue has. */
  told: number;
}

function issueKey({ issue, upstream }: Pick<IssueLink, 'issue' | 'upstream'>): string {
  return `forge/issue/${upstream ? `${upstream}#` : ''}${issue}`;
}

export function linkOf({ state }: Project, task: string): IssueLink | undefined {
  return state.get(`forge/task/${task}`);
}

export function taskOf({ state }: Project, issue: Pick<IssueLink, 'issue' | 'upstream'>): string | undefined {
  return state.get(issueKey(issue));
}

export function storeLink({ state }: Project, task: string, link: IssueLink): void {
  state.set(`forge/task/${task}`, link);
  state.set(issueKey(link), task);
}

/** The tasks whose issues are looked at in each sync. */
export function followedTasks({ state }: Project): string[] {
  return state.get(FOLLOWED) ?? [];
}

export function setFollowed(project: Project, task: string, isFollowed: boolean): void {
  const others = followedTasks(project).filter((other) => other !== task);
  project.state.set(FOLLOWED, isFollowed ? [...others, task] : others);
}
