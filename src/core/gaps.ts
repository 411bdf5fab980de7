// What the tests leave open about the changed lines, in the words that every view uses.

import type { Evidence } from './schemas/evidence.ts';

type Depth = Pick<Evidence, 'lines' | 'mutants' | 'strength'>;

/** Changed lines that no test ran, or a fault in one that no test noticed. */
export interface Gap {
  file: string;
  line: number;
  lastLine: number;
  message: string;
}

const MAX_LISTED = 20;

export const GAPS = 'The tests do not hold every changed line';

function unrunRanges({ lines }: Depth): Gap[] {
  const gaps: Gap[] = [];
  for (const { file, line } of lines?.notRun ?? []) {
    const last = gaps.at(-1);
    if (last?.file === file && last.lastLine === line - 1)
      Object.assign(last, { lastLine: line, message: `No test runs lines ${last.line} to ${line}.` });
    else gaps.push({ file, line, lastLine: line, message: 'No test runs this line.' });
  }
  return gaps;
}

export function gapsOf(depth: Depth): Gap[] {
  const survivors = (depth.mutants?.survived ?? []).map(({ file, line, change }) => ({
    file,
    line,
    lastLine: line,
    message: `No test fails with this fault put in: ${change}`,
  }));
  return [...unrunRanges(depth), ...survivors];
}

/** One sentence. Undefined for evidence from before Hive measured this. */
export function describeStrength({ strength, lines, mutants }: Depth): string | undefined {
  if (strength === undefined) return undefined;
  if (strength === 'no_code') return "No changed line holds the product's code.";
  if (strength === 'unknown') return 'Hive could not measure which changed lines the tests hold.';
  const ran = lines
    ? `the tests ran ${lines.changed - lines.notRun.length} of ${lines.changed} changed lines`
    : 'which changed lines ran was not measured';
  const untried = mutants?.untried ? ` (${mutants.untried} left untried)` : '';
  const caught = mutants?.tried
    ? `they caught ${mutants.tried - mutants.survived.length} of ${mutants.tried} faults put into the change${untried}`
    : `no fault was tried${untried}`;
  return `Strength ${strength}: ${ran}; ${lines ? caught : caught.replace('they', 'the tests')}.`;
}

/** The strength, and then each gap. */
export function describeDepth(depth: Depth): string[] {
  const gaps = gapsOf(depth).map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const more = gaps.length > MAX_LISTED ? [`and ${gaps.length - MAX_LISTED} more gaps`] : [];
  return [describeStrength(depth) ?? [], gaps.slice(0, MAX_LISTED), more].flat();
}

export const NOTHING_TURNED_GREEN = 'No test fails without this change.';
