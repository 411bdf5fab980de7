import { execFile } from 'node:child_process';
import { inheritedEnvironment } from '../../base/process/withheld.ts';
import { EnvironmentError } from '../../core/errors.ts';
import { objectFolderOf } from './object-folder.ts';

const GIT_DIR = '--git-dir=';
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** For commits that no person or agent wrote. */
export const HIVE_IDENTITY = {
  GIT_AUTHOR_NAME: 'Hive',
  GIT_AUTHOR_EMAIL: 'hive@localhost',
  GIT_COMMITTER_NAME: 'Hive',
  GIT_COMMITTER_EMAIL: 'hive@localhost',
};

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** Of input and stdout. `latin1` passes every byte through, which names that are not UTF-8 need. */
  encoding?: 'utf8' | 'latin1';
  withHooks?: true;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** For commands whose exit code is an answer. The repository's hooks do not run unless asked for. */
export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, env, withHooks, signal, encoding = 'utf8' } = options;
  const objects = objectFolderOf(args.find((arg) => arg.startsWith(GIT_DIR))?.slice(GIT_DIR.length) ?? cwd);
  const variables = { ...inheritedEnvironment(), LC_ALL: 'C', GIT_OBJECT_DIRECTORY: objects, ...env };
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      [...(withHooks ? [] : ['-c', 'core.hooksPath=/dev/null']), '-c', 'core.quotePath=false', ...args],
      { cwd, env: variables, encoding, maxBuffer: MAX_OUTPUT_BYTES, signal },
      (error, stdout, stderr) => {
        const code = error ? error.code : 0;
        if (typeof code === 'number') resolve({ code, stdout, stderr: Buffer.from(stderr, encoding).toString() });
        else reject(new EnvironmentError(`Cannot run git in ${cwd}: ${error?.signal ?? error?.message}`));
      },
    );
    // Git's exit code tells if it needed input that it did not read.
    child.stdin?.on('error', () => {}).end(input ?? '', encoding);
  });
}

/** Returns stdout without its last line break. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options);
  if (code !== 0)
    throw new EnvironmentError(
      `git ${args.find((arg) => /^[a-z][a-z-]+$/.test(arg))} failed: ${(stderr || stdout).trim()}`,
    );
  return stdout.replace(/\n$/, '');
}

/** Splits the output of a command that was given `-z`. */
export function fields(output: string): string[] {
  return output.split('\0').filter(Boolean);
}

/** Git turns to EMAIL only where the user has configured no address. */
export function authorFallback(): Record<string, string> {
  return { EMAIL: process.env.EMAIL ?? HIVE_IDENTITY.GIT_AUTHOR_EMAIL };
}

/** A tracked file is never ignored. */
export async function isIgnored(root: string, path: string): Promise<boolean> {
  return (await tryGit(root, ['check-ignore', '--quiet', '--', `./${path}`])).code === 0;
}
