import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { injectedPath } from '../../../base/process/injected.ts';
import { locate } from '../../../base/process/locate.ts';
import type { Finished, Job } from '../../../base/process/run.ts';
import { isInside } from '../../../base/text/paths.ts';
import { EnvironmentError } from '../../../core/errors.ts';
import { isTestPath } from '../../source/names.ts';
import { parseToml, valueAt } from '../../source/tables.ts';
import type { Tree } from '../../source/tree.ts';
import { foldersOf } from '../folders.ts';

const SCRIPT = injectedPath('services/ecosystems/python/injected/layered_venv.py');
const PROJECT_FILE = /(^|\/)(pyproject\.toml|setup\.cfg|setup\.py)$/;
const PYTHON_FILE = /\.py$|(^|\/)(pyproject\.toml|requirements[^/]*\.txt|Pipfile)$/;
/** The name in the `[metadata]` of setup.cfg, or in the call of `setup`. */
const NAME =
  /^\[metadata\]\s*$(?:\s+(?!\[)\S.*)*?\s+name\s*[=:]\s*([\w.-]+)|\bsetup\([^)]*?\bname\s*=\s*["']([\w.-]+)/m;
/** Where setuptools-scm, hatch-vcs and their like write the version when the project is installed. */
const VERSION_FILE = /\b(?:version[-_]file|write_to)["']?\s*[=:]\s*["']([\w./-]+\.py)["']/;
/** An install rewrites any other form, such as `1.0-beta`. */
const CANONICAL_VERSION = /^\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)*$/;

/** The Python on the user's PATH. */
export interface Python {
  /** Changes when its packages do. */
  description: string;
  /** Makes the checkout's own virtualenv, which sees all of this Python's packages. */
  createVenv(checkout: string): Promise<void>;
}

async function projectFiles(tree: Tree): Promise<{ folder: string; text: string }[]> {
  const paths = [...tree.files].filter((path) => PROJECT_FILE.test(path) && !isTestPath(path));
  const files = [];
  for (const path of paths) files.push({ folder: posix.dirname(path), text: await tree.read(path) });
  return files;
}

/** Files that an install generates among the sources. They are ignored by git, but the package imports them. */
export async function versionFilesOf(tree: Tree): Promise<string[]> {
  const paths = (await projectFiles(tree)).flatMap(({ folder, text }) => {
    const path = VERSION_FILE.exec(text)?.[1];
    return path ? [posix.join(folder, path)] : [];
  });
  return paths.filter((path) => !tree.files.has(path) && !/^(\.\.|\/)/.test(path));
}

/** The version, and the entry points by group and name. What a build tool computes is not known here. */
function metadataOf(table: unknown): object {
  const [version] = CANONICAL_VERSION.exec(String(valueAt(table, 'project.version'))) ?? [];
  const groups = {
    ...Object(valueAt(table, 'project.entry-points')),
    console_scripts: valueAt(table, 'project.scripts'),
    gui_scripts: valueAt(table, 'project.gui-scripts'),
  };
  return {
    version,
    entryPoints: Object.fromEntries(Object.entries(groups).filter(([, points]) => points instanceof Object)),
  };
}

async function writeStartup(root: string, directory: string, tree: Tree): Promise<void> {
  const { startup, all } = foldersOf(directory);
  const checkout = realpathSync(directory);
  const projects = new Map<string, string>();
  const metadata = new Map<string, object>();
  for (const { folder, text } of await projectFiles(tree)) {
    const table = await parseToml(text);
    const names = [
      valueAt(table, 'project.name'),
      valueAt(table, 'tool.poetry.name'),
      ...(NAME.exec(text)?.slice(1) ?? []),
    ];
    const name = names
      .find((each) => typeof each === 'string')
      ?.replace(/[-_.]+/g, '-')
      .toLowerCase();
    if (name) projects.set(name, join(checkout, folder));
    if (name && valueAt(table, 'project')) metadata.set(name, metadataOf(table));
  }
  mkdirSync(startup, { recursive: true });
  cpSync(injectedPath('services/ecosystems/python/injected/startup'), startup, { recursive: true });
  const settings = {
    root,
    checkout,
    environment: realpathSync(all),
    projects: Object.fromEntries(projects),
    metadata: Object.fromEntries(metadata),
  };
  writeFileSync(join(startup, 'settings.json'), JSON.stringify(settings));
}

/** Makes any Python import the checkout's code. False where the project needs no Python. */
export async function redirectPython(root: string, checkout: string, tree: Tree, setup = ''): Promise<boolean> {
  rmSync(foldersOf(checkout).startup, { recursive: true, force: true });
  const isNeeded = /\b(pip|python|uv\b|poetry)/.test(setup) || [...tree.files].some((path) => PYTHON_FILE.test(path));
  if (isNeeded) await writeStartup(root, checkout, tree);
  return isNeeded;
}

/** Empty unless the user's checkout has a virtualenv that is not the Python on the PATH. */
export function adviseOnVenv(root: string): string {
  const name = ['.venv', 'venv', 'env'].find((folder) => existsSync(join(root, folder, 'pyvenv.cfg')));
  const program = locate('python3', root) ?? locate('python', root);
  // These two choose the environment themselves.
  const isManaged = ['uv.lock', 'poetry.lock'].some((lock) => existsSync(join(root, lock)));
  if (!name || isManaged || (program && isInside(join(root, name), program))) return '';
  return `\nHive uses the Python on the PATH, and ${name} is not active. Activate it, and try again.`;
}

/** Undefined where none is usable. */
export async function findPython(
  root: string,
  run: (job: Omit<Job, 'signal'>) => Promise<Finished>,
): Promise<Python | undefined> {
  const program = locate('python3', root) ?? locate('python', root);
  if (!program) return;
  // A version manager chooses by the folder, and the user's choice may be in an untracked file.
  const job = { cwd: root, env: { PYTHONPATH: undefined, PYTHONDONTWRITEBYTECODE: '1' } };
  const described = await run({ ...job, command: [program, SCRIPT, 'describe'] });
  // The step's log has the error. A check that needs this Python will report it.
  if (described.code !== 0) return;
  return {
    description: described.tail,
    async createVenv(checkout) {
      const { startup, venv } = foldersOf(checkout);
      const { code, tail } = await run({ ...job, command: [program, SCRIPT, 'create', venv, startup] });
      if (code !== 0) throw new EnvironmentError(`Cannot make a virtualenv for the checkout with ${program}: ${tail}`);
    },
  };
}
