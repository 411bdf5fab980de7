import { git } from '../../services/workspace/git.ts';
import type { Project } from './project.ts';

const BRANCHES = 'refs/heads/';
const OF_A_RUN = /^refs\/(?:heads\/hive|hive\/work|hive\/interrupted)\/([a-z0-9]+)/;
/** Keeps a command line within every platform's limit. */
const BRANCHES_AT_ONCE = 100;

export interface RunRef {
  kind: 'branch' | 'ref';
  /** A branch's short name, or a ref's full one. */
  name: string;
  run: string;
  commit: string;
  /** A branch that is not a run's own holds its commit. */
  isMerged: boolean;
}

function ownerOf({ runs }: Project, ref: string): string | undefined {
  const id = OF_A_RUN.exec(ref)?.[1];
  if (!id || !runs.has(id)) return undefined;
  // A person may have named a branch of their own after a run.
  return !ref.startsWith(BRANCHES) || ref === `${BRANCHES}${runs.find(id).branch}` ? id : undefined;
}

/** The branches and refs that runs have made, apart from any that is checked out. */
export async function runRefs(project: Project): Promise<RunRef[]> {
  const format = '--format=%(objectname) %(refname) %(if)%(worktreepath)%(then)out%(end)';
  const listing = await git(project.root, [
    'for-each-ref',
    format,
    BRANCHES,
    'refs/hive/work',
    'refs/hive/interrupted',
  ]);
  const all = (listing.match(/.+/g) ?? []).map((line) => {
    const [commit = '', ref = '', checkedOut] = line.split(' ');
    return { commit, ref, checkedOut, run: ownerOf(project, ref) };
  });
  const keepers = all.filter(({ ref, run }) => !run && ref.startsWith(BRANCHES));
  const made = all.flatMap(({ run, checkedOut, ...rest }) => (run && !checkedOut ? { ...rest, run } : []));
  if (made.length === 0) return [];

  const input = [...made.map(({ commit }) => `${commit}\n`), ...keepers.map(({ commit }) => `^${commit}\n`)].join('');
  const unmerged = new Set((await git(project.root, ['rev-list', '--stdin'], { input })).split('\n'));
  return made.map(({ ref, run, commit }) => ({
    ...(ref.startsWith(BRANCHES) ? { kind: 'branch', name: ref.slice(BRANCHES.length) } : { kind: 'ref', name: ref }),
    run,
    commit,
    isMerged: !unmerged.has(commit),
  }));
}

export async function deleteRefs(root: string, refs: RunRef[]): Promise<void> {
  // Unlike update-ref, "git branch" also spares a branch that is being rebased or bisected.
  const branches = refs.filter(({ kind }) => kind === 'branch').map(({ name }) => name);
  while (branches.length > 0) await git(root, ['branch', '-D', ...branches.splice(0, BRANCHES_AT_ONCE)]);
  const input = refs.flatMap(({ kind, name, commit }) => (kind === 'ref' ? `delete ${name} ${commit}\n` : [])).join('');
  if (input) await git(root, ['update-ref', '--stdin'], { input });
}
