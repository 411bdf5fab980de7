// What the tests leave open about the changed lines, in the words that every view uses.

import { differingPages, isShownInPages } from './pages.ts';
import type { Evidence } from './schemas/evidence.ts';
import { whatToTest } from './what-to-test.ts';

type Depth = Pick<Evidence, 'files' | 'lines' | 'mutants' | 'strength' | 'pages'>;

/** Changed lines that no test ran, a fault in one that no test noticed, or a file that was not measured. */
export interface Gap {
  file: string;
  line: number;
  lastLine: number;
  message: string;
}

/** Nobody writes a test for a picture or a font. */
const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|svg|woff2?|ttf|otf|mp[34]|webm|pdf)$/i;
const MAX_LISTED = 20;
const MOST_PLACES_IN_A_FILE = 4;

export const GAPS = 'The tests do not hold every changed line';

/** Splits rising line numbers wherever more than one line lies between two. */
function placesOf(lines: number[]): number[][] {
  const starts = lines.flatMap((line, index) => (line - (lines[index - 1] ?? -2) > 2 ? index : []));
  return starts.map((start, index) => lines.slice(start, starts[index + 1]));
}

function describeUnrun(lines: number[], places: number): string {
  const [first = 1, last = first] = [lines[0], lines.at(-1)];
  if (places > 1)
    return `No test runs ${lines.length} changed lines of this file, in ${places} places from here to line ${last}.`;
  if (first === last) return 'No test runs this line.';
  return `No test runs ${lines.length === last - first + 1 ? '' : `${lines.length} of the `}lines ${first} to ${last}.`;
}

/** A file with many untested places has one gap. */
function unrunGaps(notRun: { file: string; line: number }[]): Gap[] {
  return [...new Set(notRun.map(({ file }) => file))].flatMap((file) => {
    const all = notRun.filter((each) => each.file === file).map(({ line }) => line);
    const places = placesOf(all);
    const isScattered = places.length > MOST_PLACES_IN_A_FILE;
    return (isScattered ? [all] : places).map((lines) => ({
      file,
      line: lines[0] ?? 1,
      lastLine: lines.at(-1) ?? 1,
      message: describeUnrun(lines, isScattered ? places.length : 1),
    }));
  });
}

/** Hive sees which pages differ, but not which file made them differ. */
function whyUnmeasured(file: string, pages: Depth['pages'] = []): string {
  if (pages.length === 0 || !isShownInPages(file)) return 'Hive could not see whether the tests hold this change.';
  return differingPages(pages).length > 0
    ? 'No test was seen to hold this change. Look for it on the pages that differ.'
    : 'No test was seen to hold this change, and it shows on no page that Hive opened. Is its page in "app.pages"?';
}

export function gapsOf(depth: Depth): Gap[] {
  const survivors = (depth.mutants?.survived ?? []).map(({ file, line, ...survivor }) => ({
    file,
    line,
    lastLine: line,
    message: whatToTest(survivor),
  }));
  const unmeasured = (depth.files ?? [])
    .filter(({ path, role, measured }) => !measured && (role === 'code' || role === 'unknown') && !MEDIA.test(path))
    .map(({ path: file }) => ({ file, line: 1, lastLine: 1, message: whyUnmeasured(file, depth.pages) }));
  return [...unrunGaps(depth.lines?.notRun ?? []), ...survivors, ...unmeasured];
}

/** Undefined for evidence from before Hive measured this. */
export function describeStrength({ strength, lines, mutants }: Depth): string | undefined {
  if (strength === undefined) return undefined;
  if (strength === 'no_code') return "No changed line holds the product's code.";
  if (strength === 'unknown') return 'Hive could not measure how well the tests hold the changed lines.';
  const ran = lines && `run ${lines.changed - lines.notRun.length} of ${lines.changed} changed lines`;
  const caught =
    mutants?.tried && `notice ${mutants.tried - mutants.survived.length} of ${mutants.tried} mistakes that Hive put in`;
  const sentences = [
    (ran || caught) && `The tests ${[ran, caught].filter(Boolean).join(', and ')}.`,
    !lines && 'Which lines they run was not measured.',
    !caught && strength !== 'untested' && 'Whether they would notice a mistake was not tried.',
    caught && mutants.untried && `${mutants.untried} more were left untried.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** The strength, and then each gap. */
export function describeDepth(depth: Depth): string[] {
  const gaps = gapsOf(depth).map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const more = gaps.length > MAX_LISTED ? [`and ${gaps.length - MAX_LISTED} more gaps`] : [];
  return [describeStrength(depth) ?? [], gaps.slice(0, MAX_LISTED), more].flat();
}

export const NOTHING_TURNED_GREEN = 'No test fails without this change.';
