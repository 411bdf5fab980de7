// Which changed statements ran. Tracers and marks tell it in these facts:
//
// - `started-TRACER`: the tracer was at work. `doubt-TRACER`: code may also have run where it could not follow.
// - `loaded-ID`: the statement's file was loaded. `watched-ID`: the statement was found in it. `ran-ID`: it ran.
// - `by-ID-PATH`, with `|` for `/`: this test file ran it. Python and Rust tell of every such file, Node of the first.
//   An empty path is any test, as where the result may be kept for later ones.
// - `test-ID-PATH::NAME`: this Python test ran it. `test-ID-more`: so did others, which are not named.
import { posix } from 'node:path';
import { REMOTE_PROGRAMS } from '../../checkouts/uses.ts';
import { type Judging, type Observation, packagesOf, type Selection, testFilesOf, testsIn } from '../experiment.ts';
import type { CodeFile, CodeLine } from '../survey/changed-code.ts';
import type { Comparison } from './comparison.ts';
import { failuresIn, keyOf } from './failures.ts';
import { isUsedIn, mayReach, mayRunUnseen, selectFewFiles } from './selection.ts';

/** By a statement's id, whether it ran. One that is absent was not measured. */
export type Reach = Map<number, boolean>;

/** Commands that run compiled code only as Hive has marked it. */
const ONLY_MARKED = /^(\s*(cd \S+|(go (test|vet)|cargo (test|check|clippy|fmt))\b[^&;|]*)\s*(&&|$))+$/;
const ELSEWHERE = new RegExp(String.raw`\b(tox|nox|hatch|bazel|deno|bun|env -i|${REMOTE_PROGRAMS})\b`);

export function factsOf({ runs }: Observation): Set<string> {
  return new Set(runs.flatMap(({ facts = [] }) => facts));
}

/** Undefined for a declaration, and for a line that was not measured. */
export function hasRun({ statements }: CodeLine, reach: Reach): boolean | undefined {
  if (statements.some((id) => reach.get(id))) return true;
  return statements.length > 0 && statements.every((id) => reach.has(id)) ? false : undefined;
}

/** False where some check may have run the code unseen, as in a browser or a binary that it built. */
export function sawAll({ survey, candidate }: Comparison, facts: Set<string>, file: CodeFile): boolean {
  const { tracer } = file;
  if (!facts.has(`started-${tracer}`) || facts.has(`doubt-${tracer}`)) return false;
  if (mayRunUnseen(candidate, file)) return false;
  const commands = survey.checks.map(({ run }) => run);
  const mayRunUnmarked = tracer === 'go' ? survey.goStartsPrograms : survey.setupMayBuild;
  if (tracer === 'go' || tracer === 'rust') return commands.every((run) => ONLY_MARKED.test(run)) && !mayRunUnmarked;
  return !commands.some((run) => ELSEWHERE.test(run)) && testsIn(candidate).length > 0;
}

/** The test files that changed, or are named after one of these files. */
export function likelyTests({ candidate, testChanges }: Comparison, code: CodeFile[]): string[] {
  const subjectOf = (path: string): string =>
    path.replace(/.*\/|\.\w+$/g, '').replace(/^tests?[_-]|[._-](tests?|spec)$|(?<=.)Tests?$/, '');
  // A package is named after its folder. The one at the root has the module's name, with which all others begin.
  const [root = ''] = [...packagesOf(candidate.runs)].sort();
  const packageOf = (path: string): string => (path.includes('/') ? posix.dirname(path) : root);
  const subjects = code.map(({ path, tracer }) => subjectOf(tracer === 'go' ? packageOf(path) : path));
  return [...testFilesOf(candidate.runs)].filter(
    (file) => subjects.includes(subjectOf(file)) || testChanges.some((change) => change.file === file),
  );
}

/** Those, and the test files that were seen to run a statement of these files. */
export function nearestTests(of: Comparison, code: CodeFile[]): string[] {
  const ids = new Set(code.flatMap(({ statements }) => statements.map(({ id }) => String(id))));
  const seen = [...factsOf(of.candidate)].flatMap((fact) => {
    const [, id = '', file = ''] = /^by-(\d+)-(.*)/.exec(fact) ?? [];
    return ids.has(id) ? file.replaceAll('|', '/') : [];
  });
  const near = new Set([...seen, ...likelyTests(of, code)]);
  return [...testFilesOf(of.candidate.runs)].filter((file) => near.has(file));
}

/** Whether the tests run a file as it is in the checkout, and not only a copy that `setup` has built from it. */
export function* isLive(
  { candidate, goesOn, survey, excused }: Comparison,
  { path, tracer }: CodeFile,
): Judging<boolean> {
  if (isUsedIn(candidate, path) || (!survey.setupMayBuild && tracer !== 'node' && tracer !== 'python')) return true;
  const alter = { [path]: [{ start: 0, end: 0, text: ') not code (\n' }] };
  const seen = yield { what: `the new code without ${path}`, side: 'candidate', goesOn, confined: { alter } };
  return !seen.obstacle && failuresIn(seen, survey.knownFailures).some((failure) => !excused.has(keyOf(failure)));
}

/**
 * Whether the marked run passed as many tests as the plain one. Exit codes count only where no tests are seen, since a
 * linter may object to the marks.
 */
function isComplete({ candidate }: Comparison, seen: Observation, only: Selection | undefined): boolean {
  const expected = testsIn(candidate, 'passed').filter(({ file }) => only?.files?.includes(file) ?? true);
  return expected.length > 0
    ? testsIn(seen, 'passed').length >= expected.length
    : seen.runs.length > 0 && seen.runs.every(({ badExit }) => !badExit);
}

/** Learns whether the unmeasured statements run, by having each leave a mark. If the nearest tests reach all, no others run. */
function* runMarked(of: Comparison, files: CodeFile[], reach: Reach): Judging<void> {
  const { candidate, goesOn } = of;
  const paths = files.map(({ path }) => path);
  const ids = files.flatMap(({ statements }) => statements.map(({ id }) => id));
  function* run(only: Selection | undefined): Judging<Observation> {
    const seen = yield {
      what: 'the new code with marks',
      side: 'candidate',
      only,
      goesOn,
      marks: { on: 'statements', files: paths },
    };
    const facts = factsOf(seen);
    for (const id of ids.filter((each) => facts.has(`ran-${each}`))) reach.set(id, true);
    return seen;
  }
  const nearest = selectFewFiles(candidate, nearestTests(of, files));
  if (nearest?.files?.length) yield* run(nearest);
  if (ids.every((id) => reach.get(id))) return;
  const reaching = selectFewFiles(candidate, mayReach(candidate, paths, files));
  const seen = yield* run(reaching);
  const facts = factsOf(seen);
  for (const file of isComplete(of, seen, reaching) ? files : []) {
    const isMeasured = file.statements.some(({ id }) => facts.has(`ran-${id}`)) || (yield* isLive(of, file));
    for (const { id } of isMeasured ? file.statements : []) reach.set(id, reach.get(id) ?? false);
  }
}

/** `traced` are the paths that the candidate's own run followed. */
export function* measureLines(of: Comparison, files: CodeFile[], traced: string[]): Judging<Reach> {
  const facts = factsOf(of.candidate);
  const reach: Reach = new Map();
  for (const file of files) {
    const isCertain = traced.includes(file.path) && sawAll(of, facts, file);
    for (const { id, impliedBy = id } of file.statements) {
      if (facts.has(`ran-${impliedBy}`)) reach.set(id, true);
      else if (isCertain && (facts.has(`watched-${id}`) || !facts.has(`loaded-${impliedBy}`))) reach.set(id, false);
    }
  }
  const open = files.filter(({ statements }) => statements.some(({ id }) => !reach.has(id)));
  if (open.length > 0) yield* runMarked(of, open, reach);
  return reach;
}
