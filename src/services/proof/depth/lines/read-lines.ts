import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { tryGit } from '../../../workspace/git.ts';
import type { Comparison } from '../../comparison.ts';
import type { CodeFile, CodeLine } from '../changed-code.ts';
import { isLive, type Trials } from '../trials.ts';
import type { Verdict } from '../verdict.ts';
import { readFacts, withMarks } from './marks.ts';

/** By a statement's id, whether it ran. One that is absent was not measured. */
export type Reach = Map<number, boolean>;

const GO_ONLY = /^(\s*(cd \S+|go (test|vet)\b[^&;|]*)\s*(&&|$))+$/;

/** Whether some check may have run the code where no tracer was, as in a browser or a binary that it built. */
async function mayRunUnseen({ context, checks, candidate }: Comparison, tracer: string): Promise<boolean> {
  if (tracer === 'go') {
    const search = ['grep', '-qE', '"os/exec"|/testscript"|/icmd"|/gexec"', candidate.tree.commit, '--', '*.go'];
    return !checks.every(({ run }) => GO_ONLY.test(run)) || (await tryGit(context.root, search)).code !== 1;
  }
  const isElsewhere = /\b(tox|nox|hatch|docker|podman|bazel|deno|bun|env -i)\b/;
  return checks.some(({ run }) => isElsewhere.test(run)) || !candidate.runs.some((run) => run.inventory?.tests.length);
}

async function sawAll(comparison: Comparison, facts: Set<string>, { grammar }: CodeFile): Promise<boolean> {
  const { tracer } = grammar.language;
  if (!tracer || !facts.has(`started-${tracer}`) || facts.has(`doubt-${tracer}`)) return false;
  return !(await mayRunUnseen(comparison, tracer));
}

/**
 * Reads the facts of the candidate's own run:
 *
 * - `started-TRACER`: the tracer was at work. `doubt-TRACER`: code may also have run where it could not follow.
 * - `loaded-ID`: the statement's file was loaded. `watched-ID`: the statement was found in it. `ran-ID`: it ran.
 * - `by-PATH`, with `|` for `/`: this test file was the first to run some statement.
 *
 * Returns also the files for which a statement that was not seen may have run all the same.
 */
export async function readTrace(
  comparison: Comparison,
  files: CodeFile[],
  folder: string | undefined,
): Promise<{ reach: Reach; doubtful: CodeFile[]; reachedBy: string[] }> {
  const facts = folder ? await readFacts(folder) : new Set<string>();
  const reach: Reach = new Map();
  const doubtful: CodeFile[] = [];
  for (const file of files) {
    const isCertain = await sawAll(comparison, facts, file);
    for (const { id } of file.statements) {
      if (facts.has(`ran-${id}`)) reach.set(id, true);
      else if (isCertain && (facts.has(`watched-${id}`) || !facts.has(`loaded-${id}`))) reach.set(id, false);
    }
    if (!isCertain && file.statements.some(({ id }) => !reach.has(id))) doubtful.push(file);
  }
  const tests = [...facts].filter((fact) => fact.startsWith('by-'));
  return { reach, doubtful, reachedBy: tests.map((fact) => fact.slice(3).replaceAll('|', '/')) };
}

/** The whole suite is spared where the nearest tests run every open statement. */
async function runWithMarks(
  trials: Trials,
  texts: Map<string, string>,
  nearest: string[] | undefined,
  isSettled: () => Promise<boolean>,
): Promise<Verdict | undefined> {
  const what = 'tests with marks on the changed lines';
  if (nearest) await trials.run(`the nearest ${what}`, texts, 0, nearest);
  return (await isSettled()) ? undefined : trials.run(`the ${what}`, texts);
}

/** Settles the open statements in one more run, in which each of them leaves a mark. */
export async function runMarked(
  comparison: Comparison,
  trials: Trials,
  files: CodeFile[],
  reach: Reach,
  nearest: string[] | undefined,
): Promise<void> {
  const { scratch, settings } = comparison.context;
  const folder = await mkdtemp(join(scratch, 'marks-'));
  const texts = new Map<string, string>();
  for (const file of files) texts.set(file.path, await withMarks(file, file.statements, folder));
  const verdict = await runWithMarks(trials, texts, nearest, async () => {
    const seen = await readFacts(folder);
    return files.every(({ statements }) => statements.every(({ id }) => reach.get(id) || seen.has(`ran-${id}`)));
  });
  const facts = await readFacts(folder);
  const mayBuild = /\b(build|compile|make|package|tsc|bundle)\b|\b(go|cargo|mvn) .*\binstall\b/.test(
    settings.setup ?? '',
  );
  for (const { path, statements, grammar } of files) {
    const ran = statements.filter(({ id }) => facts.has(`ran-${id}`));
    // The tests may run only what `setup` has built, and that has no marks.
    const mayBeStale = ran.length === 0 && (mayBuild || /^(node|python)$/.test(grammar.language.tracer ?? ''));
    const isComplete = verdict === 'passed' && (!mayBeStale || (await isLive(trials, path)));
    for (const statement of isComplete ? statements : ran)
      reach.set(statement.id, reach.get(statement.id) || ran.includes(statement));
  }
}

/** Undefined for a declaration, and for a line that was not measured. */
export function hasRun({ statements }: CodeLine, reach: Reach): boolean | undefined {
  if (statements.some((id) => reach.get(id))) return true;
  return statements.length > 0 && statements.every((id) => reach.has(id)) ? false : undefined;
}
