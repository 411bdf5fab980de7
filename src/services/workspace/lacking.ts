import { fields, git } from './git.ts';

export interface Commit {
  commit: string;
  /** Empty for a first commit. */
  parent: string;
  subject: string;
  /** Null for a commit that Hive did not make. */
  run: string | null;
}

/**
 * The commits of `theirs` that are not on `ours`, oldest first and without merges. `copied` are those of which a rebase
 * or a cherry-pick has put a copy there. A copy has the same patch, or comes from the same run.
 */
export async function compareCommits(
  root: string,
  ours: string,
  theirs: string,
): Promise<{ lacking: Commit[]; copied: Commit[] }> {
  async function list(side: string): Promise<(Commit & { isCopied: boolean })[]> {
    const format = '--format=%m%n%H%n%P%n%s%n%(trailers:key=Hive-Run,valueonly)';
    const options = ['-z', '--reverse', '--topo-order', '--no-merges', '--no-show-signature', format];
    return fields(await git(root, ['log', ...options, ...side.split(' '), `${ours}...${theirs}`, '--'])).map(
      (entry) => {
        const [mark, commit = '', parent = '', subject = '', run] = entry.split('\n');
        return { commit, parent, subject, run: run || null, isCopied: mark === '=' };
      },
    );
  }
  const [own, offered] = await Promise.all([list('--left-only --grep=^Hive-Run:'), list('--right-only --cherry-mark')]);
  const isCopied = (one: (typeof offered)[number]): boolean =>
    one.isCopied || own.some(({ run, subject }) => run && run === one.run && subject === one.subject);
  return { lacking: offered.filter((one) => !isCopied(one)), copied: offered.filter(isCopied) };
}
