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

async function mainRemote(root: string): Promise<string | undefined> {
  const remotes = (await git(root, ['remote'])).match(/.+/g) ?? [];
  return remotes.find((name) => name === 'origin') ?? remotes[0];
}

/** The ref to compare with, and the name of the local branch that it stands for. */
async function defaultBranch(root: string): Promise<{ name: string; local: string } | undefined> {
  const remote = await mainRemote(root);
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

/** A clone of one branch, as CI makes, lacks the other branches even once its history is whole. */
async function unclear(root: string, why: string): Promise<UsageError> {
  const [isShallow, remote] = await Promise.all([
    git(root, ['rev-parse', '--is-shallow-repository']),
    mainRemote(root),
  ]);
  const fetch = `git fetch${isShallow === 'true' ? ' --unshallow' : ''} ${remote} '+refs/heads/*:refs/remotes/${remote}/*'`;
  const advice = [
    isShallow === 'true' && 'This clone is shallow. In GitHub Actions, give actions/checkout fetch-depth: 0.',
    remote && `To get every branch with its history: ${fetch}`,
  ];
  return new UsageError([why, ...advice].filter(Boolean).join('\n'), {
    inTerminal: 'To name the base: --base REF. For your uncommitted work alone: --base HEAD.',
  });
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
 * it is the merge base with its upstream, else the change's own last commit. `tip` is the change's commit,
 * where that is not `ref` itself.
 */
export async function findCheckBase(root: string, ref: string, wanted?: string, tip = ref): Promise<CheckBase> {
  const name = wanted ?? (await defaultName(root, ref));
  const base = await answerOf(root, ['merge-base', '--end-of-options', name, tip]);
  if (base) return { commit: base, name };
  const [target, commit] = await Promise.all([resolveCommit(root, name), resolveCommit(root, tip)]);
  if (!target || !commit) {
    const usual = (await defaultBranch(root))?.name;
    const hint = usual ? ` Its default branch is ${usual}.` : '';
    throw await unclear(root, `The base "${name}" is not a commit in this clone.${hint}`);
  }
  throw await unclear(root, `${ref} and ${name} have no commit in common.`);
}
