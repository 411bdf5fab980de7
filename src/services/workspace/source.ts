import { decoded } from './files.ts';
import { fields, git } from './git.ts';
import { commonFolderOf } from './git-folders.ts';

export interface Setting {
  scope: string;
  key: string;
  value: string;
}

/** What a checkout takes from a repository of the user's: the project, or one of its submodules. */
export interface Source {
  /** The user's working tree. Relative paths in the settings start there. */
  root: string;
  gitFolder: string;
  commonFolder: string;
  /** As git sees them there, with includes resolved, in order. Read as `latin1`, like the refs. */
  settings: Setting[];
  refs: { name: string; object: string; target?: string }[];
  /** The short name of the branch that the user is on. Undefined on a detached HEAD. */
  branch?: string;
}

const SHARED_REFS = ['heads', 'tags', 'remotes', 'notes', 'replace'].map((kind) => `refs/${kind}/`);

function parseSettings(listing: string): Setting[] {
  const parts = fields(listing);
  return parts.flatMap((scope, index) => {
    if (index % 2 === 1) return [];
    // A key without a value is git's short form of true.
    const [, key = '', value = 'true'] = parts[index + 1]?.match(/^([^\n]*)(?:\n(.*))?$/s) ?? [];
    return { scope, key, value };
  });
}

async function readSource(root: string, gitFolder: string): Promise<Source> {
  // A submodule's settings may name a working tree that is gone. Switching hooks off would hide the user's setting.
  const ask = (...args: string[]): Promise<string> =>
    git(gitFolder, [`--git-dir=${gitFolder}`, `--work-tree=${gitFolder}`, ...args], {
      encoding: 'latin1',
      withHooks: true,
    });
  const [settings, listing] = await Promise.all([
    ask('config', '--list', '--show-scope', '-z'),
    ask('for-each-ref', '--format=%(objectname) %(refname) %(symref) %(HEAD)', ...SHARED_REFS),
  ]);
  const lines = listing.match(/[^\n]+/g)?.map((line) => line.split(' ')) ?? [];
  const head = lines.find(([, , , mark]) => mark === '*')?.[1];
  return {
    root,
    gitFolder,
    commonFolder: commonFolderOf(gitFolder),
    settings: parseSettings(settings),
    refs: lines.map(([object = '', name = '', target]) => ({ name, object, target: target || undefined })),
    branch: head && decoded(head.slice('refs/heads/'.length)),
  };
}

/** The value that git would use, as text. */
export function settingOf({ settings }: Source, key: string): string | undefined {
  const value = settings.findLast((setting) => setting.key === key)?.value;
  return value && decoded(value);
}

export function isSparse(source: Source): boolean {
  return /^(true|yes|on|1)$/i.test(settingOf(source, 'core.sparsecheckout') ?? '');
}

/** Reads each repository once, so that resetting a checkout's git data needs no call of git. */
export class Sources {
  readonly #read = new Map<string, Promise<Source>>();

  get(root: string, gitFolder: string): Promise<Source> {
    const source = this.#read.get(gitFolder) ?? readSource(root, gitFolder);
    this.#read.set(gitFolder, source);
    return source.catch((error: unknown) => {
      this.#read.delete(gitFolder);
      throw error;
    });
  }
}
