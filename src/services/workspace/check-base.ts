import { UsageError } from '../../core/errors.ts';
import { git, tryGit } from './git.ts';
import { resolveCommit } from './repository.ts';

export interface CheckBase {
  commit: string;
  /** What it is to the user, such as "origin/main". */
  name: string;
}

async function answerOf(root: string, args: string[]): Promise<string | undefined> {
  const { code, stdout } = await tryGit(root, args);
  return (code === 0 && stdout.trim()) || undefined;
}

/** The ref to compare with, and the name of the local branch that it stands for. */
async function defaultBranch(root: string): Promise<{ name: string; local: string } | undefined> {
  const remotes = (await git(root, ['remote'])).match(/.+/g) ?? [];
  const remote = remotes.find((name) => name === 'origin') ?? remotes[0];
  const head = remote && (await answerOf(root, ['symbolic-ref', '-q', '--short', `refs/remotes/${remote}/HEAD`]));
  if (head && (await resolveCommit(root, head))) return { name: head, local: head.slice(remote.length + 1) };
  const places = [['refs/heads/', ''], ...(remote ? [['refs/remotes/', `${remote}/`]] : [])];
  for (const [refs, prefix] of places) {
    for (const local of ['main', 'master']) {
      if (await resolveCommit(root, `${refs}${prefix}${local}`)) return { name: `${prefix}${local}`, local };
    }
  }
  return undefined;
}

async function unclear(root: string, why: string): Promise<UsageError> {
  const isShallow = (await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
  const fetch =
    'This clone is shallow: fetch the history with "git fetch --unshallow" (in GitHub Actions, fetch-depth: 0).';
  return new UsageError(`${why} ${isShallow ? `${fetch} Then name` : 'Name'} the base with --base REF.`);
}

async function defaultName(root: string, ref: string): Promise<string> {
  const [fallback, full] = await Promise.all([
    defaultBranch(root),
    answerOf(root, ['rev-parse', '--symbolic-full-name', ref]),
  ]);
  if (!fallback) throw await unclear(root, 'The base is unclear: there is no default branch, no main and no master.');
  if (full !== `refs/heads/${fallback.local}`) return fallback.name;
  const upstream = await answerOf(root, ['rev-parse', '--abbrev-ref', `${fallback.local}@{upstream}`]);
  return upstream ?? ref;
}

/**
 * The commit that a change is compared with: its merge base with `wanted`, else with the default branch. On that branch
 * it is the merge base with its upstream, else the change's own last commit.
 */
export async function findCheckBase(root: string, ref: string, wanted?: string): Promise<CheckBase> {
  const name = wanted ?? (await defaultName(root, ref));
  const [target, commit] = await Promise.all([resolveCommit(root, name), resolveCommit(root, ref)]);
  if (!target || !commit) throw await unclear(root, `The base "${name}" is not a commit in this clone.`);
  const base = await answerOf(root, ['merge-base', target, commit]);
  if (!base) throw await unclear(root, `${ref} and ${name} have no commit in common.`);
  return { commit: base, name };
}
