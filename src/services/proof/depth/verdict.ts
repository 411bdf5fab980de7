import { testsWith } from '../../ecosystems/inventory.ts';
import type { CheckRun } from '../check.ts';
import { isKnown } from '../known.ts';
import { PORT_TAKEN } from '../run-checks.ts';

/** How compilers and type checkers refuse a file. */
const NOT_COMPILED =
  /\[build failed\]|could not compile|^error(\[E\d+\]|: expected)|COMPILATION ERROR|\bTS\d{4,5}\b|SyntaxError|IndentationError|Transform failed/m;
const STACK_TRACE = /^\s+at .*:\d+|^Traceback/m;

/**
 * What came of a run on altered code. `passed`: the tests passed as before. `failed`: a test noticed. `refused`: a
 * compiler, a linter or a busy port stopped the check. `late`: the time for such runs ended first.
 */
export type Verdict = 'passed' | 'failed' | 'hung' | 'refused' | 'late';

/** For a run of some of the tests, in which only a failed test means something. */
export function verdictOfPart(run: CheckRun, known: string[]): Verdict {
  const failed = testsWith(run.inventory, 'failed').filter((test) => !isKnown(test, known));
  if (failed.length === 0) return 'passed';
  return failed.some(({ message = '' }) => PORT_TAKEN.test(message)) ? 'refused' : 'failed';
}

function verdictOfTests(run: CheckRun, own: CheckRun, known: string[]): Verdict {
  const verdict = verdictOfPart(run, known);
  if (verdict !== 'passed') return verdict;
  const problems = [...(run.inventory?.broken ?? []), ...(run.inventory?.cutShort ?? [])];
  const isComplete = testsWith(run.inventory, 'passed').length >= testsWith(own.inventory, 'passed').length;
  if (problems.length === 0 && isComplete) return 'passed';
  if ([...problems.map(({ message }) => message), run.output].some((text) => NOT_COMPILED.test(text))) return 'refused';
  // A runner that dies while it loads the tests has reported none.
  return problems.length > 0 || run.exitCode === 0 || STACK_TRACE.test(run.output) ? 'failed' : 'refused';
}

/** Compares a run on altered code with the candidate's own run of that check. */
export function verdictOf(run: CheckRun, own: CheckRun, known: string[]): Verdict {
  if (run.foreignCode.length > 0) return 'refused';
  if (own.inventory?.tests.length) return verdictOfTests(run, own, known);
  if (run.exitCode === 0) return 'passed';
  return NOT_COMPILED.test(run.output) ? 'refused' : 'failed';
}
