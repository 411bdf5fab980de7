import { posix } from 'node:path';
import { followCommands, type Named } from '../../ecosystems/commands.ts';
import { graftGradle } from '../../ecosystems/jvm/gradle-script.ts';
import { graftPom } from '../../ecosystems/jvm/pom.ts';
import { graftMakefile } from '../../ecosystems/make/makefile.ts';
import { graftPackageJson } from '../../ecosystems/node/test-settings.ts';
import { graftCargoToml, graftPythonProject } from '../../ecosystems/python/settings-files.ts';
import { graftRust } from '../../ecosystems/rust/inline-tests.ts';
import { type Change, pathsOf, type Version } from '../../source/diff.ts';
import { isConfigPath, isTestPath } from '../../source/names.ts';
import type { Edit } from '../../source/overlay.ts';
import type { Graft } from '../../source/parts.ts';
import { MAKEFILES, type Tree } from '../../source/tree.ts';
import { HelperFinder } from './helpers.ts';

const MANIFESTS = new Map<string, Graft>([
  ['package.json', graftPackageJson],
  ['pyproject.toml', graftPythonProject],
  ['setup.cfg', graftPythonProject],
  ['Cargo.toml', graftCargoToml],
  ['pom.xml', graftPom],
  ['build.gradle', graftGradle],
  ['build.gradle.kts', graftGradle],
]);

/** A change to a test, to what a test expects, or to how tests are run. */
export interface TestChange {
  /** Its path in the candidate, if it has one. */
  file: string;
  paths: string[];
  role: 'test' | 'config';
  isNew: boolean;
  /** What happened to it, as the start of a sentence. */
  what: string;
  /** Takes the change out of the candidate. Empty where that would leave a new package in pieces. */
  undo: Edit[];
  /** Brings the change, and no code, to the base. */
  redo: Edit[];
}

export interface Sides {
  root: string;
  base: Tree;
  candidate: Tree;
  changes: Change[];
  commands: string[];
  /** Files in which a runner found tests. */
  seen: ReadonlySet<string>;
  globs: string[];
  /** Whether files that only tests load count as tests. */
  withHelpers: boolean;
}

type Role = TestChange['role'] | undefined;

function describe({ before, after }: Change): string {
  if (!before) return 'This file is new';
  if (!after) return 'This file was deleted';
  return before.path === after.path ? 'This file was changed' : `This file was moved from ${before.path}`;
}

function replace(from: Version | undefined, to: Version | undefined): Edit[] {
  return [...(from ? [{ path: from.path }] : []), ...(to ? [to] : [])];
}

function wholeChange(change: Change, role: TestChange['role']): TestChange {
  const { before, after } = change;
  const paths = pathsOf(change);
  const [undo, redo] = [replace(after, before), replace(before, after)];
  return { file: paths.at(-1) ?? '', paths, role, isNew: !before, what: describe(change), undo, redo };
}

async function mixedChange(before: Version, after: Version, graft: Graft, sides: Sides): Promise<TestChange[]> {
  const [old, now] = await Promise.all([sides.base.read(before.path), sides.candidate.read(after.path)]);
  const [undone, redone] = [graft(now, old), graft(old, now)];
  if (undone === now) return [];
  const isRust = graft === graftRust;
  return [
    {
      ...wholeChange({ before, after }, isRust ? 'test' : 'config'),
      what: `The ${isRust ? 'tests in this file were' : 'test configuration in this file was'} changed`,
      undo: [{ path: after.path, mode: after.mode, text: undone }],
      redo: [{ path: before.path, mode: before.mode, text: redone }],
    },
  ];
}

function graftFor(path: string, { makeGoals }: Named): Graft | undefined {
  const name = posix.basename(path);
  if (name.endsWith('.rs')) return graftRust;
  if (makeGoals && (MAKEFILES.includes(name) || name.endsWith('.mk')))
    return (code, tests) => graftMakefile(code, tests, makeGoals);
  return MANIFESTS.get(name);
}

async function classify(
  change: Change,
  roleOf: (path: string) => Role,
  named: Named,
  sides: Sides,
): Promise<TestChange[]> {
  const { before, after } = change;
  const paths = pathsOf(change);
  const [role, newRole = role] = paths.map((path) => roleOf(path) ?? 'code');
  const graft = graftFor(paths[0] ?? '', named);
  if (role !== newRole || (paths.length > 1 && role === 'code' && graft && graft !== graftRust)) {
    const halves = await Promise.all([{ before }, { after }].map((half) => classify(half, roleOf, named, sides)));
    return halves.flat();
  }
  if (role && role !== 'code') return [wholeChange(change, role)];
  if (!graft) return [];
  if (before && after) return mixedChange(before, after, graft, sides);
  // A manifest or Makefile that comes or goes at the root decides what the checks run. Deeper down it is a package's.
  return graft !== graftRust && !paths[0]?.includes('/') ? [wholeChange(change, 'config')] : [];
}

/** A new package holds none of the base's tests, and its test script would fail without its own. */
function keepNewPackages(found: TestChange[], { base, changes }: Sides): TestChange[] {
  const isManifest = (path: string): boolean => MANIFESTS.has(posix.basename(path));
  if (changes.some(({ before, after }) => before && isManifest(before.path) && before.path !== after?.path))
    return found;
  const folders = changes
    .flatMap(({ before, after }) =>
      !before && after && isManifest(after.path) ? [`${posix.dirname(after.path)}/`] : [],
    )
    .filter((folder) => folder !== './' && !isTestPath(folder) && !folder.includes('node_modules/'))
    .filter((folder) => ![...base.files].some((path) => path.startsWith(folder)));
  return found.map((each) =>
    each.isNew && folders.some((folder) => each.file.startsWith(folder)) ? { ...each, undo: [] } : each,
  );
}

async function matcherOf(globs: string[]): Promise<(path: string) => boolean> {
  return globs.length > 0 ? (await import('picomatch')).default(globs, { dot: true }) : () => false;
}

/** Picks out of a diff what belongs to the tests. This only decides what to run; the runs decide the verdict. */
export async function findTestChanges(sides: Sides): Promise<TestChange[]> {
  const { base, changes, commands, seen, globs } = sides;
  const named = await followCommands(base, commands, changes.flatMap(pathsOf));
  const isListed = await matcherOf(globs.filter((glob) => !glob.startsWith('!')));
  const isExempt = await matcherOf(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  const helpers = new Set<string>();
  function roleOf(path: string): Role {
    if (isExempt(path)) return undefined;
    if (isConfigPath(path) || (named.files.has(path) && !seen.has(path))) return 'config';
    return isTestPath(path) || seen.has(path) || isListed(path) || helpers.has(path) ? 'test' : undefined;
  }
  const isTest = (path: string): boolean => roleOf(path) !== undefined;
  const [inBase, inCandidate] = [base, sides.candidate].map((tree) => new HelperFinder(sides.root, tree, isTest));
  for (const path of sides.withHelpers ? changes.flatMap(pathsOf) : []) {
    // The base decides for its own files, or an import added to the product would free a helper.
    if (!isTest(path) && (await (base.files.has(path) ? inBase : inCandidate)?.isHelper(path))) helpers.add(path);
  }
  const found: TestChange[] = [];
  for (const change of changes) found.push(...(await classify(change, roleOf, named, sides)));
  return keepNewPackages(found, sides);
}
