// What git's history says about a conversation: where it began, and which commits only arrived during it.

import { fields, git, tryGit } from '../../services/workspace/git.ts';
import { withIndexCopy } from '../../services/workspace/working-tree.ts';
import type { Base } from './conversation.ts';

/** Reflog entries for moves of HEAD that make no commit. */
const MOVE = /^$|^(checkout|reset|clone):|^[^:]*(: Fast-forward$|\((start|finish|abort)\):)/;

export interface Branches {
  current?: string;
  commits: Record<string, string>;
  /** Those that some worktree has checked out. */
  checkedOut: string[];
}

async function linesOf(root: string, args: string[], input?: string): Promise<string[][]> {
  const { stdout } = await tryGit(root, args, { input });
  return (stdout.match(/.+/g) ?? []).map((line) => line.split('\0'));
}

export async function readBranches(root: string): Promise<Branches> {
  const format = '--format=%(refname:lstrip=2)%00%(objectname)%00%(HEAD)%00%(worktreepath)';
  const lines = await linesOf(root, ['for-each-ref', format, 'refs/heads']);
  // The branches of Hive's own runs have their proof.
  const listed = lines.filter(([name = '', , mark]) => mark === '*' || !name.startsWith('hive/'));
  return {
    current: listed.find(([, , mark]) => mark === '*')?.[0],
    commits: Object.fromEntries(listed.map(([name, commit]) => [name, commit])),
    checkedOut: listed.flatMap(([name = '', , , path]) => (path ? name : [])),
  };
}

/** HEAD's reflog, the newest first. Git keeps its times in whole seconds. */
async function readReflog(root: string, since: number): Promise<{ commit: string; isSince: boolean; what: string }[]> {
  const lines = await linesOf(root, [
    'log',
    '-g',
    '-1000',
    '--no-show-signature',
    '--date=unix',
    '--format=%H%x00%gd%x00%gs',
    'HEAD',
  ]);
  return lines.map(([commit = '', time = '', what = '']) => ({
    commit,
    isSince: Number(time.match(/\d+/)?.[0]) >= Math.floor(since / 1000),
    what,
  }));
}

/** The commit that HEAD was at then, or in a younger worktree its first. */
export async function headAt(root: string, time: number): Promise<string> {
  const reflog = await readReflog(root, time);
  return (reflog.find(({ isSince }) => !isSince) ?? reflog.at(-1))?.commit ?? 'HEAD';
}

/** For each path that differs, its entry in `to`, as `git update-index --index-info` takes it. */
async function differences(root: string, from: string, to: string): Promise<Map<string, string>> {
  const parts = fields(await git(root, ['diff-tree', '-r', '-z', '--no-renames', from, to], { encoding: 'latin1' }));
  const entries = new Map<string, string>();
  for (let index = 0; index < parts.length; index += 2) {
    const [, mode, , object] = parts[index]?.split(' ') ?? [];
    entries.set(parts[index + 1] ?? '', `${mode} ${object}\t${parts[index + 1]}\0`);
  }
  return entries;
}

/** `tree` with the change between two commits, in the files where it has the first one's version. */
async function withChange(root: string, tree: string, from: string, to: string): Promise<string> {
  const [change, own] = await Promise.all([differences(root, from, to), differences(root, from, tree)]);
  const input = [...change].flatMap(([path, entry]) => (own.has(path) ? [] : entry)).join('');
  return withIndexCopy(root, async (index) => {
    await git(root, ['read-tree', tree], index);
    await git(root, ['update-index', '-z', '--index-info'], { ...index, input, encoding: 'latin1' });
    return git(root, ['write-tree'], index);
  });
}

/** The commits that were made here since the base. One that the agent has pushed is still its own. */
async function ownCommits(root: string, base: Base, head: string): Promise<Set<string>> {
  const known = [base.head ?? [], Object.values(base.branches)]
    .flat()
    .map((commit) => `^${commit}\n`)
    .join('');
  const list = (...options: string[]): Promise<string[][]> =>
    linesOf(root, ['rev-list', '--ignore-missing', '--stdin', head, ...options], known);
  const [fresh, unpushed, reflog] = await Promise.all([list(), list('--not', '--remotes'), readReflog(root, base.at)]);
  const made = new Set(reflog.flatMap(({ commit, isSince, what }) => (isSince && !MOVE.test(what) ? commit : [])));
  return new Set([...unpushed.flat(), ...fresh.flat().filter((commit) => made.has(commit))]);
}

/** The base's tree with what a pull, a merge or a switch of branches has brought since. That is not the agent's change. */
export async function withArrivals(root: string, base: Base, head: string, branch?: string): Promise<string> {
  const start = base.head;
  if (!start || start === head) return base.tree;
  const mergeBase = async (commit: string): Promise<string> =>
    (await tryGit(root, ['merge-base', start, commit])).stdout.trim() || start;
  const [own, listed] = await Promise.all([
    ownCommits(root, base, head),
    linesOf(root, ['rev-list', '--topo-order', '--reverse', '--parents', head, `^${start}`]),
  ]);
  const commits = listed.map(([line = '']) => line.split(' '));
  // These stand on the agent's commits, so their trees hold its work.
  const mixed = new Set<string>();
  for (const [commit = '', ...parents] of commits)
    if (own.has(commit) || parents.some((parent) => mixed.has(parent))) mixed.add(commit);
  const foreign = commits.filter(([commit = '']) => !mixed.has(commit));
  const parents = new Set(foreign.flatMap((line) => line.slice(1)));
  const tips = foreign.flatMap(([commit = '']) => (parents.has(commit) ? [] : commit));

  let { tree } = base;
  // On another branch, what only the first one had is gone through no fault of the agent's.
  if (branch !== base.branch) tree = await withChange(root, tree, start, await mergeBase(head));
  for (const tip of tips) tree = await withChange(root, tree, await mergeBase(tip), tip);
  for (const [commit = '', parent, second] of commits)
    if (mixed.has(commit) && !own.has(commit) && parent && !second) tree = await withChange(root, tree, parent, commit);
  return tree;
}

/** The branches that got commits since the base, which are in no working tree and were not pushed. */
export async function branchesLeftBehind(
  root: string,
  base: Base,
  { commits, checkedOut }: Branches,
): Promise<string[]> {
  const moved = Object.keys(commits).filter(
    (name) => commits[name] !== base.branches[name] && !checkedOut.includes(name),
  );
  const seen = [...Object.values(base.branches), ...checkedOut.map((name) => commits[name])];
  const input = seen.map((commit) => `^${commit}\n`).join('');
  const left: string[] = [];
  for (const name of moved) {
    const args = ['rev-list', '-1', '--ignore-missing', '--stdin', `refs/heads/${name}`, '--not', '--remotes', 'HEAD'];
    if ((await linesOf(root, args, input)).length > 0) left.push(name);
  }
  return left;
}
