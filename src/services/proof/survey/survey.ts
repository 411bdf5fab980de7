// Reads all that the two trees tell without a run.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { type FollowedCommands, followCommands } from '../../ecosystems/commands.ts';
import { checksOf } from '../../ecosystems/detect.ts';
import { graftMakefile } from '../../ecosystems/make/makefile.ts';
import { outsideProjects } from '../../ecosystems/projects.ts';
import { ECOSYSTEMS, ecosystemOfSource, isDependencyFile, isSource, isTestSetting } from '../../ecosystems/table.ts';
import { type Change, listChanges, pathsOf } from '../../source/diff.ts';
import { type Hint, hintOf } from '../../source/names.ts';
import type { Graft } from '../../source/parts.ts';
import { MAKEFILES, type Tree } from '../../source/tree.ts';
import { tryGit } from '../../workspace/git.ts';
import { type Check, findChecks, isDue } from '../checks.ts';
import type { CheckContext } from '../context.ts';
import { type CodeFile, findChangedCode } from './changed-code.ts';
import { compareDeclaredTests, type DeclaredTests } from './declared-tests.ts';
import { findGates } from './gates.ts';
import { findUsers, type Users } from './users.ts';

export interface PathFacts extends Users {
  path: string;
  hint?: Hint;
  kind: 'source' | 'test_setting' | 'dependencies' | 'other';
  /** A check's command runs or loads it. */
  isRunByCheck: boolean;
  /** What `testFiles` says of it. */
  listedAs?: 'test' | 'code';
  /** Set where it decides how later work is judged. */
  gate?: 'hive_settings' | 'phase_script';
}

export interface SurveyedChange extends Change {
  /** It can hold tests or their settings beside other things. */
  isMixed: boolean;
  /** Where those changed: the new text with the old tests, and the old text with the new tests. */
  grafts?: { undone: string; redone: string };
}

export interface Survey {
  /** Those that this change calls for. */
  checks: Check[];
  /** The names of those whose `paths` it does not touch. */
  checksNotDue: string[];
  areChecksDetected: boolean;
  /** The base has no check, so the checks are the candidate's. */
  isNewProject: boolean;
  /** The names of the checks whose commands lead to a script that the base has. */
  scriptedChecks: string[];
  knownFailures: string[];
  mutation: CheckContext['mutation'];
  /** `setup` may build what the tests then run in place of the sources. */
  setupMayBuild: boolean;
  /** Go code may run in a program that a test builds and starts. */
  goStartsPrograms: boolean;
  files: Record<'base' | 'candidate', ReadonlySet<string>>;
  changes: SurveyedChange[];
  paths: PathFacts[];
  code: CodeFile[];
  declared: DeclaredTests[];
  /** Changed source files for which no check was detected. */
  outsideProjects: string[];
}

export type Trees = Record<'base' | 'candidate', Tree>;

const BUILDS = /\b(build|compile|make|package|tsc|bundle)\b|\b(go|cargo|mvn) .*\binstall\b/;
const GO_STARTS_PROGRAMS = '"os/exec"|/testscript"|/icmd"|/gexec"';

function graftOf(path: string, { makeGoals }: FollowedCommands): Graft | undefined {
  const name = posix.basename(path);
  if (makeGoals && (MAKEFILES.includes(name) || name.endsWith('.mk')))
    return (code, tests) => graftMakefile(code, tests, makeGoals);
  const manifests = ECOSYSTEMS.flatMap(({ manifestGrafts = {} }) => Object.entries(manifestGrafts));
  return new Map(manifests).get(name) ?? ecosystemOfSource(path)?.sourceGraft;
}

async function withGrafts(
  change: Change,
  { base, candidate }: Trees,
  commands: FollowedCommands,
): Promise<SurveyedChange> {
  const { before, after } = change;
  const graft = graftOf(pathsOf(change)[0] ?? '', commands);
  if (!graft || !before || !after) return { ...change, isMixed: graft !== undefined };
  const [old, now] = await Promise.all([base.read(before.path), candidate.read(after.path)]);
  const undone = await graft(now, old);
  return { ...change, isMixed: true, grafts: undone === now ? undefined : { undone, redone: await graft(old, now) } };
}

function kindOf(path: string): PathFacts['kind'] {
  if (isTestSetting(path)) return 'test_setting';
  if (isDependencyFile(path)) return 'dependencies';
  return isSource(path) ? 'source' : 'other';
}

function listedAs(path: string, globs: string[]): PathFacts['listedAs'] {
  const matching = globs.filter((glob) => picomatch.isMatch(path, glob.replace(/^!/, ''), { dot: true }));
  if (matching.length === 0) return undefined;
  return matching.some((glob) => glob.startsWith('!')) ? 'code' : 'test';
}

async function surveyPaths(
  context: CheckContext,
  trees: Trees,
  changes: Change[],
  commands: FollowedCommands,
): Promise<PathFacts[]> {
  const all = [...new Set(changes.flatMap(pathsOf))];
  const programs = changes.flatMap(({ after }) => (after?.mode === '100755' ? after.path : []));
  const gates = await findGates(trees, all, context.phaseCommands);
  const paths = all.map((path) => ({
    path,
    hint: hintOf(path, trees[trees.base.files.has(path) ? 'base' : 'candidate'].files),
    kind: programs.includes(path) && !posix.extname(path) ? ('source' as const) : kindOf(path),
    isRunByCheck: commands.files.has(path),
    listedAs: listedAs(path, context.settings.testFiles),
    gate: gates.get(path),
  }));
  const users = await findUsers(context.root, trees, paths);
  return paths.map((facts) => ({ ...facts, ...users.get(facts.path) }));
}

export async function surveyChange(context: CheckContext, trees: Trees): Promise<Survey> {
  const { root, settings, mutation } = context;
  const { base, candidate } = trees;
  const diff = base.digest === candidate.digest ? [] : await listChanges(root, base.commit, candidate.commit);
  const changed = diff.flatMap(pathsOf);
  const isNewProject = !settings.checks && Object.keys(await checksOf(base)).length === 0;
  const all = await findChecks(settings, base, candidate);
  const checks = all.filter((check) => diff.length === 0 || isDue(check, changed));
  const commands = await followCommands(
    base,
    checks.map(({ run }) => run),
    changed,
  );
  const scriptedChecks: string[] = [];
  for (const { name, run } of checks)
    if ((await followCommands(base, [run], changed)).hasScripts) scriptedChecks.push(name);
  const paths = await surveyPaths(context, trees, diff, commands);
  const changes: SurveyedChange[] = [];
  for (const change of diff) changes.push(await withGrafts(change, trees, commands));
  const surelyNoCode = new Set(
    paths.filter(({ hint, listedAs }) => !listedAs && (hint === 'test' || hint === 'vendored')).map(({ path }) => path),
  );
  const search = ['grep', '-qE', GO_STARTS_PROGRAMS, candidate.commit, '--', '*.go'];
  const present = changed.filter((path) => candidate.files.has(path));
  return {
    checks,
    checksNotDue: all.filter((check) => !checks.includes(check)).map(({ name }) => name),
    areChecksDetected: !settings.checks,
    isNewProject,
    scriptedChecks,
    knownFailures: settings.knownFailures,
    mutation,
    setupMayBuild: BUILDS.test(settings.setup ?? ''),
    goStartsPrograms: changed.some((path) => path.endsWith('.go')) && (await tryGit(root, search)).code !== 1,
    files: { base: base.files, candidate: candidate.files },
    changes,
    paths,
    code: await findChangedCode(
      context,
      diff.filter((change) => !surelyNoCode.has(pathsOf(change).at(-1) ?? '')),
    ),
    declared: await compareDeclaredTests(context, diff),
    outsideProjects: settings.checks ? [] : await outsideProjects(isNewProject ? candidate : base, present),
  };
}
