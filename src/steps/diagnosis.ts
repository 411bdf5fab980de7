import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import { clip } from '../base/text/clip.ts';
import {
  FAULT_KINDS,
  type Failed,
  failed,
  isRejectionKind,
  REJECTION_KINDS,
  type Rejected,
  rejected,
} from '../core/outcome.ts';
import { parseDiagnostic, splitLines } from '../services/board/diagnostics.ts';

const READ_BYTES = 64_000;

const written = z.object({
  error: z.string().min(1).optional().catch(undefined),
  kind: z.enum([...FAULT_KINDS, ...REJECTION_KINDS]).catch('diagnostic'),
  /** In seconds. */
  retryAfter: z.number().nonnegative().optional().catch(undefined),
});

function readStart(file: string): string {
  if (!existsSync(file)) return '';
  const buffer = Buffer.alloc(READ_BYTES);
  const handle = openSync(file, 'r');
  const length = readSync(handle, buffer);
  closeSync(handle);
  return buffer.toString('utf8', 0, length);
}

/** The failure that diagnostic lines stand for. The first gives the kind. */
export function diagnosisOf(lines: string[]): Failed | Rejected | undefined {
  const entries = lines.map((line) => ({ line, ...written.parse(parseDiagnostic(line)) }));
  if (!entries[0]) return undefined;
  const { kind, retryAfter } = entries[0];
  const message = clip(entries.map(({ error, line }) => error ?? line).join('\n'), 4000);
  if (isRejectionKind(kind)) return rejected(kind, message);
  return failed(kind, message, retryAfter === undefined ? undefined : retryAfter * 1000);
}

/** The failure that a step wrote to its own diagnostics file, if it wrote any. */
export function diagnosisIn(file: string): Failed | Rejected | undefined {
  return diagnosisOf(splitLines(readStart(file)));
}
