import { posix } from 'node:path';
import { type Folder, filesMatching, folderOf } from '../source/folder.ts';
import { isTestPath } from '../source/names.ts';
import { MAKEFILES, type Tree } from '../source/tree.ts';
import { hasNodeLockfile, nodeCheck, workspacePackages } from './node/detect.ts';
import { PYTHON_PROJECT_FILES, PYTHON_TEST, pythonCheck } from './python/detect.ts';

const MANIFEST =
  /^([^/]+\/){1,3}(package\.json|pyproject\.toml|setup\.(py|cfg)|pytest\.ini|requirements\.txt|go\.mod|Cargo\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?)$/;
/** Projects in these folders are not the product, or need more than a checkout. */
const SET_ASIDE =
  /(^|\/)([._][^/]*|[^/]*\{\{[^/]*|node_modules|vendor|third[-_]?party|external|deps|examples?|samples?|demos?|templates?|docs?|website|bench(es|marks?)?|playgrounds?|fuzz|android|ios)\//i;

export type Language = 'node' | 'go' | 'rust' | 'jvm' | 'python' | 'make';

/** A folder with tests in one language. */
export interface FoundProject {
  /** "." for the root. */
  path: string;
  language: Language;
  /** The check, to be run in that folder. */
  run: string;
}

function jvmCheck(folder: Folder): string | undefined {
  if (folder.files.has('pom.xml')) return `${folder.files.has('mvnw') ? './mvnw' : 'mvn'} -B test`;
  if (filesMatching(folder, /^(build|settings)\.gradle(\.kts)?$/).length === 0) return undefined;
  return `${folder.files.has('gradlew') ? './gradlew' : 'gradle'} test`;
}

async function makeCheck(folder: Folder): Promise<string | undefined> {
  const text = await folder.read(MAKEFILES.find((name) => folder.files.has(name)) ?? '');
  const target = ['test', 'check'].find((name) =>
    new RegExp(`^([\\w-]+ +)*${name}( +[\\w-]+)* *:(?!:?=)`, 'm').test(text),
  );
  return target && `make ${target}`;
}

function listed(path: string, checks: [Language, string | undefined][]): FoundProject[] {
  return checks.flatMap(([language, run]) => (run ? [{ path, language, run }] : []));
}

async function projectsIn(folder: Folder, path: string): Promise<FoundProject[]> {
  const isRoot = path === '.';
  const isPython = [...PYTHON_PROJECT_FILES, ...(isRoot ? [] : ['requirements.txt'])].some((name) =>
    folder.files.has(name),
  );
  const isGo = folder.files.has('go.mod') && (isRoot || filesMatching(folder, /_test\.go$/).length > 0);
  return listed(path, [
    ['node', await nodeCheck(folder)],
    ['go', isGo ? 'go test ./...' : undefined],
    ['rust', folder.files.has('Cargo.toml') ? 'cargo test --workspace' : undefined],
    ['jvm', jvmCheck(folder)],
    ['python', isPython ? await pythonCheck(folder) : undefined],
  ]);
}

export function holds({ path }: FoundProject, file: string): boolean {
  return path === '.' || file.startsWith(`${path}/`);
}

/** The projects below the root that no check further up runs already. */
async function subprojects(tree: Tree, atRoot: FoundProject[]): Promise<FoundProject[]> {
  const manifests = filesMatching(tree, MANIFEST).filter((file) => !SET_ASIDE.test(file) && !isTestPath(file));
  const paths = [...new Set(manifests.map((file) => posix.dirname(file)))].sort();
  const members = paths.length > 0 ? await workspacePackages(tree) : [];
  const found: FoundProject[] = [];
  for (const path of paths.filter((each) => atRoot.length === 0 || !each.includes('/'))) {
    const folder = folderOf(tree, path);
    const isCovered = ({ language }: FoundProject): boolean =>
      language === 'node' && hasNodeLockfile(folder)
        ? members.includes(path)
        : [...atRoot, ...found].some((outer) => outer.language === language && holds(outer, `${path}/`));
    // Beside a project at the root, Rust and Java are mostly bindings or shells that its own build makes.
    const isPart = ({ language }: FoundProject): boolean => atRoot.length > 0 && ['rust', 'jvm'].includes(language);
    found.push(...(await projectsIn(folder, path)).filter((project) => !isCovered(project) && !isPart(project)));
  }
  return found;
}

/** For a root without a manifest: Python tests that belong to no project below it, or else a Makefile's target. */
async function looseProjects(tree: Tree): Promise<FoundProject[]> {
  const python = (await subprojects(tree, [])).filter(({ language }) => language === 'python');
  const isLoose = (file: string): boolean => !python.some((project) => holds(project, file));
  if (filesMatching(tree, PYTHON_TEST).some(isLoose)) return listed('.', [['python', await pythonCheck(tree)]]);
  return python.length > 0 ? [] : listed('.', [['make', await makeCheck(tree)]]);
}

export async function projectsOf(tree: Tree): Promise<FoundProject[]> {
  const declared = await projectsIn(tree, '.');
  const atRoot = declared.length > 0 ? declared : await looseProjects(tree);
  return [...atRoot, ...(await subprojects(tree, atRoot))];
}
