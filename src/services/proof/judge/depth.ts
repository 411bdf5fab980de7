// How well the tests of a green candidate hold its changed code.
import type { ChangedFile, Evidence, LineCoverage } from '../../../core/schemas/evidence.ts';
import { pathsOf } from '../../source/diff.ts';
import { type Classification, mayBeCode } from '../classify.ts';
import type { Judging } from '../experiment.ts';
import type { CodeFile } from '../survey/changed-code.ts';
import type { Survey } from '../survey/survey.ts';
import type { Comparison } from './comparison.ts';
import { hasRun, measureLines, type Reach } from './lines.ts';
import { listMutants } from './mutant-order.ts';
import { type MutantOutcome, tryMutants } from './mutants.ts';

export type Depth = Required<Pick<Evidence, 'files' | 'lines' | 'mutants' | 'strength' | 'notChecked'>>;

type Classified = Classification & { survey: Survey };

export function codeOf({ survey, roles }: Classified): CodeFile[] {
  const paths = new Set(roles.filter(({ role }) => role === 'code').map(({ path }) => path));
  return survey.code.filter(({ path }) => paths.has(path));
}

function listFiles(of: Classified, reach: Reach): ChangedFile[] {
  const { survey, roles, testFiles } = of;
  const used = new Set(roles.filter(({ isUsed }) => isUsed).map(({ path }) => path));
  function isMeasured({ path, statements, lines, removesCode, changesMarkup, tracer }: CodeFile): boolean {
    // With no statement to watch, a script counts only if a run at least loaded it.
    const isScript = tracer === 'node' || tracer === 'python';
    const isUnseen = isScript && statements.length === 0 && (removesCode || lines.length > 0) && !used.has(path);
    return !changesMarkup && !isUnseen && statements.every(({ id }) => reach.has(id));
  }
  const measured = new Set(
    codeOf(of)
      .filter(isMeasured)
      .map(({ path }) => path),
  );
  // A file that was only deleted, moved or made executable leaves nothing to measure.
  const edited = new Set(
    survey.changes.flatMap(({ before, after }) => (after && after.object !== before?.object ? after.path : [])),
  );
  const listed = new Set(survey.changes.map((change) => pathsOf(change).at(-1)));
  return roles
    .filter(({ path }) => listed.has(path))
    .map(({ path, role, reason, isUsed }) => {
      const isSeen = mayBeCode({ role }) ? measured.has(path) : isUsed || testFiles.has(path);
      return { path, role, reason, measured: isSeen || !edited.has(path) };
    });
}

/** `ran` has an entry for each changed line. */
function strengthOf(
  ran: (boolean | undefined)[],
  { results, shortfall }: MutantOutcome,
  areAllMeasured: boolean,
): Depth['strength'] {
  const { tried = 0, survived = [] } = results ?? {};
  if (tried === survived.length && !ran.includes(true)) {
    if (ran.includes(false)) return 'untested';
    return tried > 0 ? 'partial' : 'unknown';
  }
  return areAllMeasured && !ran.includes(false) && tried > 0 && survived.length === 0 && !shortfall
    ? 'strong'
    : 'partial';
}

/** Sums up what is known of the changed code. Without a run, `reach` is empty. */
export function summariseDepth(
  of: Classified,
  reach: Reach = new Map(),
  mutants: MutantOutcome = { results: null },
): Depth {
  const [code, files] = [codeOf(of), listFiles(of, reach)];
  const product = files.filter(mayBeCode);
  const areAllMeasured = product.every(({ measured }) => measured);
  const all = code.flatMap(({ path: file, lines }) =>
    lines.map((line) => ({ ...line, file, ran: hasRun(line, reach) })),
  );
  const notRun: LineCoverage['notRun'] = all
    .filter(({ ran, isExcluded }) => ran === false && !isExcluded)
    .map(({ file, line }) => ({ file, line }));
  const changed = all.filter(({ ran, statements }) => ran !== undefined || statements.length === 0).length;
  const hasNoLines = all.length === 0 && areAllMeasured;
  const removesCode = product.some(({ path }) => code.find((file) => file.path === path)?.removesCode ?? true);
  return {
    files,
    lines: hasNoLines || all.some(({ ran }) => ran !== undefined) ? { changed, notRun } : null,
    mutants: mutants.results,
    strength:
      hasNoLines && !removesCode
        ? 'no_code'
        : strengthOf(
            all.map(({ ran }) => ran),
            mutants,
            areAllMeasured,
          ),
    notChecked: mutants.shortfall ? [mutants.shortfall] : [],
  };
}

export function* measureDepth(of: Comparison, traced: string[]): Judging<Depth> {
  const code = codeOf(of);
  const reach = yield* measureLines(of, code, traced);
  return summariseDepth(of, reach, yield* tryMutants(of, listMutants(code, reach)));
}
