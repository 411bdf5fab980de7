import parseDiff, { type Chunk } from 'parse-diff';
import type { Gap } from '../../../src/core/gaps.ts';
import type { ChangedFile } from '../api.ts';
import type { Finding } from '../run/Findings.tsx';
import type { Line } from './rows.ts';

export interface ShownFile extends Omit<ChangedFile, 'status'> {
  /** A file that did not change is shown where a finding is about it. */
  status: ChangedFile['status'] | 'unchanged';
  /** Undefined where the patch was cut before this file's end. */
  chunks: Chunk[] | undefined;
  findings: Finding[];
  gaps: Gap[];
}

/**
 * The names come from the server's list, which has the patch's order, since a patch quotes them in several ways.
 * A file that became a link, or the reverse, has two sections under the same first line.
 */
export function readPatch(patch: string, isCut: boolean): Chunk[][] {
  const sections = Map.groupBy(patch.split(/(?<=\n)(?=diff --git )/), (section) => section.split('\n', 1)[0]);
  const chunks = [...sections.values()].map((parts) => parseDiff(parts.join('')).flatMap((file) => file.chunks));
  return isCut ? chunks.slice(0, -1) : chunks;
}

/** An absolute path from another machine's checkout still ends in the file's own. */
export function ownPath(named: string, files: { path: string }[]): string {
  if (files.some(({ path }) => path === named)) return named;
  const slashed = named.replaceAll('\\', '/');
  const isPrefixed = /^([A-Za-z]:|file:|[ab])?\//.test(slashed);
  const matches = files.filter(({ path }) => slashed === path || (isPrefixed && slashed.endsWith(`/${path}`)));
  return matches.toSorted((one, other) => other.path.length - one.path.length)[0]?.path ?? named;
}

/** The number by which a finding names a line. A deleted file has only its old numbers. */
export function numberOf({ status }: ShownFile, { before, after }: Line): number | undefined {
  return status === 'deleted' ? before : after;
}

const UNCHANGED = {
  status: 'unchanged',
  oldMode: null,
  newMode: null,
  binary: false,
  additions: 0,
  deletions: 0,
} as const;

export function filesToShow(
  changed: ChangedFile[],
  chunks: Chunk[][],
  findings: Finding[],
  gaps: Gap[] = [],
): ShownFile[] {
  const placed = findings.flatMap((finding) =>
    finding.file ? { ...finding, file: ownPath(finding.file, changed) } : [],
  );
  const byPath = Map.groupBy(placed, ({ file }) => file);
  const others = [...byPath].filter(([named]) => !changed.some(({ path }) => path === named));
  return [
    ...changed.map((file, index) => ({
      ...file,
      chunks: chunks[index],
      findings: byPath.get(file.path) ?? [],
      gaps: gaps.filter((gap) => gap.file === file.path),
    })),
    ...others.map(([path, own]) => ({ ...UNCHANGED, path, chunks: [], findings: own, gaps: [] })),
  ];
}
