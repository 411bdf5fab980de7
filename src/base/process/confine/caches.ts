// Build tools that must write to a cache get one of their own. Cargo and Maven work with the user's, read-only.
import { constants, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm, stat, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { type Job, runProcess } from '../run.ts';

/** Go renews the time of an entry that it uses once that is an hour old, so older ones were not used just now. */
const GO_RECENT_MS = 2 * 3_600_000;

/** The user's caches gain and lose entries, so a process that lives long looks at them again. */
const SEEDED_FOR_MS = 10 * 60_000;

const seeded = new Map<string, { at: number; done: Promise<void> }>();

async function namesIn(folder: string): Promise<string[]> {
  return existsSync(folder) ? readdir(folder) : [];
}

/** Another build may trim the user's cache meanwhile. Go then compiles that entry again. */
async function borrowGoEntry(source: string, target: string): Promise<void> {
  try {
    if (Date.now() - (await stat(source)).mtimeMs > GO_RECENT_MS) return;
    // Go writes over an action's small record, but never over an output.
    await (source.endsWith('-a') ? copyFile(source, target, constants.COPYFILE_EXCL) : symlink(source, target));
  } catch (error) {
    if (!['ENOENT', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** Confined code may have left a link there, which Hive would follow with the user's rights. */
async function makeRealFolder(path: string): Promise<void> {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  await rm(path, { force: true });
  await mkdir(path, { recursive: true });
}

/** Go cannot write an entry again through a link to one that the user's cache has lost. */
async function dropLostEntries(folder: string): Promise<void> {
  for (const name of await readdir(folder))
    if (!existsSync(join(folder, name))) await rm(join(folder, name), { force: true });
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
  await makeRealFolder(own);
  for (let number = 0; number < 256; number++) {
    const part = number.toString(16).padStart(2, '0');
    await makeRealFolder(join(own, part));
    await dropLostEntries(join(own, part));
    const names = await namesIn(join(users, part));
    await Promise.all(names.map((name) => borrowGoEntry(join(users, part, name), join(own, part, name))));
  }
}

/** Links the files of a tree, down to `depth`, into real folders, so that lock files can be made beside them. */
async function linkTree(source: string, target: string, depth: number): Promise<void> {
  if (!existsSync(source) || source.endsWith('.lck')) return;
  if (depth === 0 || !(await stat(source)).isDirectory())
    return lstatSync(target, { throwIfNoEntry: false }) ? undefined : symlink(source, target);
  await makeRealFolder(target);
  for (const name of await readdir(source)) await linkTree(join(source, name), join(target, name), depth - 1);
}

async function seedGradle(users: string, own: string): Promise<void> {
  if (!existsSync(users)) return;
  await makeRealFolder(own);
  await linkTree(join(users, 'wrapper'), join(own, 'wrapper'), 4);
  await linkTree(join(users, 'jdks'), join(own, 'jdks'), 1);
  for (const name of ['gradle.properties', 'init.gradle', 'init.gradle.kts', 'init.d'])
    await linkTree(join(users, name), join(own, name), 0);
}

/** Prepares the caches in `folder`, and returns the variables that lead tools there. */
export async function cacheVariables(job: Job, folder: string, temporary: string): Promise<NodeJS.ProcessEnv> {
  const env = { ...process.env, ...job.env };
  const gradle = env.GRADLE_USER_HOME ?? join(homedir(), '.gradle');
  const seed = async (): Promise<void> => {
    await Promise.all([seedGo(job, join(folder, 'go')), seedGradle(gradle, join(folder, 'gradle'))]);
  };
  const last = seeded.get(folder);
  if (!last || Date.now() - last.at > SEEDED_FOR_MS || !existsSync(folder)) {
    mkdirSync(folder, { recursive: true });
    seeded.set(folder, { at: Date.now(), done: seed() });
  }
  await seeded.get(folder)?.done;
  return {
    GOCACHE: join(folder, 'go'),
    GOTMPDIR: undefined,
    GRADLE_USER_HOME: join(folder, 'gradle'),
    ...(existsSync(join(gradle, 'caches/modules-2')) && { GRADLE_RO_DEP_CACHE: join(gradle, 'caches') }),
    // Java does not read TMPDIR.
    JAVA_TOOL_OPTIONS: `${env.JAVA_TOOL_OPTIONS ?? ''} -XX:-UsePerfData "-Djava.io.tmpdir=${temporary}"`.trim(),
    npm_config_cache: join(folder, 'npm'),
    npm_config_update_notifier: 'false',
    // nyc 14 puts its stand-in for Node into the home folder.
    SPAWN_WRAP_SHIM_ROOT: temporary,
    UV_CACHE_DIR: join(folder, 'uv'),
    // uv and pnpm would bring the packages up to date before each command.
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
    CCACHE_DIR: join(folder, 'ccache'),
    // A wrapper such as sccache would ask a server outside.
    RUSTC_WRAPPER: '',
  };
}
