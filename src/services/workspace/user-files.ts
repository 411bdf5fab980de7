import { lstatSync } from 'node:fs';
import { decoded, locationOf } from './files.ts';
import { fields, git } from './git.ts';

/** The time at which each file last changed, or `undefined` for a removed one, by its path as git printed it. */
type Times = Map<string, number | undefined>;

/**
 * Finds the files that change in the user's checkout while an agent works. It needs one `git status` a step, which
 * takes no lock, and reads the times of only those files that differ from HEAD.
 */
export class UserFiles {
  readonly #root: string;
  readonly #named = new Set<string>();
  #latest: Promise<Times> | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** Starts to watch. The function that it returns gives the paths that have changed since, each once in a run. */
  watch(): () => Promise<string[]> {
    const start = Date.now();
    const earlier = this.#latest ?? this.#look();
    return async () => {
      const [before, after] = await Promise.all([earlier, this.#look()]);
      // A file that is in the first list alone was restored or committed.
      const paths = [...new Set([...before.keys(), ...after.keys()])].filter((path) => {
        const time = after.has(path) ? after.get(path) : this.#timeOf(path);
        const wasRemoved = before.has(path) && before.get(path) === undefined;
        return !this.#named.has(path) && (time === undefined ? !wasRemoved : time >= start);
      });
      for (const path of paths) this.#named.add(path);
      return paths.map(decoded);
    };
  }

  #look(): Promise<Times> {
    const status = [
      '--no-optional-locks',
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--ignore-submodules',
      '-uall',
    ];
    this.#latest = git(this.#root, status, { encoding: 'latin1' }).then(
      (listing) => new Map(fields(listing).map((entry) => [entry.slice(3), this.#timeOf(entry.slice(3))])),
    );
    // The caller of `watch` gets the error, and the next step looks afresh.
    this.#latest.catch(() => (this.#latest = undefined));
    return this.#latest;
  }

  #timeOf(path: string): number | undefined {
    try {
      return lstatSync(locationOf(this.#root, path)).ctimeMs;
    } catch {
      // The file is gone, or a file stands where its folder was.
      return undefined;
    }
  }
}
