// Build tools that must write to a cache get one of their own. Cargo and Maven work with the user's, read-only.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, stat, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { type Job, runProcess } from '../run.ts';

/** Go renews the time of an entry that it uses once that is an hour old, so older ones were not used just now. */
const GO_RECENT_MS = 2 * 3_600_000;

const seeded = new Map<string, Promise<void>>();

async function namesIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? readdir(folder) : [];
}

/** Another build may trim the user's cache meanwhile. Go then compiles that entry again. */
async function borrowGoEntry(source: string, target: string): Promise<void> {
  try {
    if (Date.now() - (await stat(source)).mtimeMs > GO_RECENT_MS) return;
    // Go writes over an action's small record, but never over an output.
    await (source.endsWith('-a') ? copyFile(source, target) : symlink(source, target));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** Without this, the first run would compile Go's standard library and every dependency. */
async function seedGo({ cwd, env }: Job, own: string): Promise<void> {
  const ask = async (command: string): Promise<string> => {
    const { code, tail } = await runProcess({ command, cwd, env, signal: new AbortController().signal });
    return code === 0 ? tail.trim() : '';
  };
  if (!(await ask("git ls-files -- '*go.mod'"))) return;
  const users = await ask('GOTOOLCHAIN=local go env GOCACHE 2>/dev/null');
  if (!isAbsolute(users)) return;
  for (const part of (await namesIn(users)).filter((name) => /^[\da-f]{2}$/.test(name))) {
    await mkdir(join(own, part), { recursive: true });
    const names = await namesIn(join(users, part));
    await Promise.all(names.map((name) => borrowGoEntry(join(users, part, name), join(own, part, name))));
  }
}

/** Links the files of a tree, down to `depth`, into real folders, so that lock files can be made beside them. */
async function linkTree(source: string, target: string, depth: number): Promise<void> {
  if (!existsSync(source) || source.endsWith('.lck')) return;
  if (depth === 0 || !(await stat(source)).isDirectory()) return symlink(source, target);
  await mkdir(target, { recursive: true });
  for (const name of await readdir(source)) await linkTree(join(source, name), join(target, name), depth - 1);
}

async function seedGradle(users: string, own: string): Promise<void> {
  if (!existsSync(users)) return;
  await mkdir(own, { recursive: true });
  await linkTree(join(users, 'wrapper'), join(own, 'wrapper'), 4);
  await linkTree(join(users, 'jdks'), join(own, 'jdks'), 1);
  for (const name of ['gradle.properties', 'init.gradle', 'init.gradle.kts', 'init.d'])
    await linkTree(join(users, name), join(own, name), 0);
}

/** Prepares the caches in `folder` on first use, and returns the variables that lead tools there. */
export async function cacheVariables(job: Job, folder: string, temporary: string): Promise<NodeJS.ProcessEnv> {
  const env = { ...process.env, ...job.env };
  const gradle = env.GRADLE_USER_HOME ?? join(homedir(), '.gradle');
  const seed = async (): Promise<void> => {
    await mkdir(folder, { recursive: true });
    await Promise.all([seedGo(job, join(folder, 'go')), seedGradle(gradle, join(folder, 'gradle'))]);
  };
  if (!existsSync(folder) && !seeded.has(folder)) seeded.set(folder, seed());
  await seeded.get(folder)?.finally(() => seeded.delete(folder));
  return {
    GOCACHE: join(folder, 'go'),
    GOTMPDIR: undefined,
    GRADLE_USER_HOME: join(folder, 'gradle'),
    ...(existsSync(join(gradle, 'caches/modules-2')) && { GRADLE_RO_DEP_CACHE: join(gradle, 'caches') }),
    // Java does not read TMPDIR.
    JAVA_TOOL_OPTIONS: `${env.JAVA_TOOL_OPTIONS ?? ''} -XX:-UsePerfData "-Djava.io.tmpdir=${temporary}"`.trim(),
    npm_config_cache: join(folder, 'npm'),
    npm_config_update_notifier: 'false',
    UV_CACHE_DIR: join(folder, 'uv'),
    UV_NO_SYNC: '1',
    CCACHE_DIR: join(folder, 'ccache'),
    // A wrapper such as sccache would ask a server outside.
    RUSTC_WRAPPER: '',
  };
}
