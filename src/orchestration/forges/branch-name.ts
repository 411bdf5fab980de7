import { digest } from '../../base/text/digest.ts';
import type { Connection } from './connection.ts';

const SLUG_WORDS = 5;

export interface BranchSubject {
  title: string;
  /** Tells work without an issue from other work. */
  identity: string;
  issue?: number;
  upstream?: string;
}

function slugOf(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]{1,20}/g);
  return words?.slice(0, SLUG_WORDS).join('-') ?? 'change';
}

/**
 * The same work always gets the same branch, and so the same pull request. A branch that is on the remote, as of the
 * last fetch, therefore keeps its name when the title or `forge.branch` changes.
 */
export async function chooseBranch(
  { project, config, remote, hide }: Connection,
  subject: BranchSubject,
): Promise<string> {
  const { title, identity, issue, upstream } = subject;
  const id = issue ? `${upstream ? 'upstream' : 'issue'}-${issue}` : `task-${digest(identity.trim()).slice(0, 10)}`;
  const key = `forge/branch/${id}`;
  for (const earlier of [project.state.get<string>(key), `hive/${id}`]) {
    if (earlier && (await remote.tip(earlier))) return earlier;
  }
  const name = (config.forge?.branch ?? 'hive/{id}')
    .replaceAll('{id}', id)
    .replaceAll('{issue}', `${issue ?? id}`)
    .replaceAll('{slug}', slugOf(hide(title)));
  project.state.set(key, name);
  return name;
}
