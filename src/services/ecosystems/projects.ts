import { posix } from 'node:path';
import { type Folder, filesMatching, folderOf } from '../source/folder.ts';
import { isTestPath } from '../source/names.ts';
import { MAKEFILES, type Tree } from '../source/tree.ts';
import type { Ecosystem } from './ecosystem.ts';
import { hasNodeLockfile, workspacePackages } from './node/detect.ts';
import { PYTHON_TEST, pythonCheck } from './python/detect.ts';
import { python } from './python/index.ts';
import { ECOSYSTEMS, ecosystemOfSource, isManifest } from './table.ts';

const UP_TO_THREE_FOLDERS_DEEP = /^([^/]+\/){1,3}[^/]+$/;
/** Projects in these folders are not the product, or need more than a checkout. */
const SET_ASIDE =
  /(^|\/)([._][^/]*|[^/]*\{\{[^/]*|node_modules|vendor|third[-_]?party|external|deps|examples?|samples?|demos?|templates?|docs?|website|bench(es|marks?)?|playgrounds?|fuzz|android|ios)\//i;

/** A folder with tests in one ecosystem. */
export interface FoundProject {
  /** "." for the root. */
  path: string;
  /** A Makefile has none. */
  ecosystem?: Ecosystem;
  /** The check, to be run in that folder. */
  run: string;
}

async function makeCheck(folder: Folder): Promise<string | undefined> {
  const text = await folder.read(MAKEFILES.find((name) => folder.files.has(name)) ?? '');
  const target = ['test', 'check'].find((name) =>
    new RegExp(`^([\\w-]+ +)*${name}( +[\\w-]+)* *:(?!:?=)`, 'm').test(text),
  );
  return target && `make ${target}`;
}

async function projectsIn(folder: Folder, path: string): Promise<FoundProject[]> {
  const found: FoundProject[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const run = await ecosystem.checkOf(folder, path === '.');
    if (run && !(ecosystem.isLastResort && found.length > 0)) found.push({ path, ecosystem, run });
  }
  return found;
}

function contains({ path }: FoundProject, file: string): boolean {
  return path === '.' || file.startsWith(`${path}/`);
}

/** The projects below the root that no check further up runs already. */
async function subprojects(tree: Tree, atRoot: FoundProject[]): Promise<FoundProject[]> {
  const manifests = filesMatching(tree, UP_TO_THREE_FOLDERS_DEEP).filter(
    (file) => isManifest(file) && !SET_ASIDE.test(file) && !isTestPath(file),
  );
  const paths = [...new Set(manifests.map((file) => posix.dirname(file)))].sort();
  const members = paths.length > 0 ? await workspacePackages(tree) : [];
  const found: FoundProject[] = [];
  for (const path of paths) {
    const folder = folderOf(tree, path);
    function isCovered({ ecosystem }: FoundProject): boolean {
      // `go test ./...` never enters another module.
      if (ecosystem?.name === 'go') return false;
      if (atRoot.length > 0 && (path.includes('/') || ecosystem?.isOftenAPart)) return true;
      if (ecosystem?.name === 'node' && hasNodeLockfile(folder)) return members.includes(path);
      return [...atRoot, ...found].some((outer) => outer.ecosystem === ecosystem && contains(outer, `${path}/`));
    }
    if (atRoot.length === 0 || !path.includes('/') || folder.files.has('go.mod'))
      found.push(...(await projectsIn(folder, path)).filter((project) => !isCovered(project)));
  }
  return found;
}

/** For a root without a manifest: Python tests that belong to no project below it, or else a Makefile's target. */
async function looseProjects(tree: Tree): Promise<FoundProject[]> {
  const below = (await subprojects(tree, [])).filter(({ ecosystem }) => ecosystem === python);
  const hasLooseTests = filesMatching(tree, PYTHON_TEST).some((file) => !below.some((each) => contains(each, file)));
  const run = hasLooseTests ? await pythonCheck(tree) : below.length === 0 && (await makeCheck(tree));
  return run ? [{ path: '.', ecosystem: hasLooseTests ? python : undefined, run }] : [];
}

export async function projectsOf(tree: Tree): Promise<FoundProject[]> {
  const declared = await projectsIn(tree, '.');
  const atRoot = declared.length > 0 ? declared : await looseProjects(tree);
  return [...atRoot, ...(await subprojects(tree, atRoot))];
}

/** The source files among `paths` that lie in no detected project of their ecosystem. */
export async function outsideProjects(tree: Tree, paths: string[]): Promise<string[]> {
  const projects = await projectsOf(tree);
  // A Makefile may run anything.
  if (projects.some(({ ecosystem }) => !ecosystem)) return [];
  return paths.filter((path) => {
    const own = ecosystemOfSource(path);
    return own && !own.isLastResort && !projects.some((each) => each.ecosystem === own && contains(each, path));
  });
}
