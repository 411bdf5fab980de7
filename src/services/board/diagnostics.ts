import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

export interface Diagnostic {
  error: string;
  /** One of the failure kinds; `diagnostic` by default. */
  kind?: string;
  phase?: string;
  run_id?: string;
  agent?: string;
  cost?: number;
  input_tokens?: number;
  output_tokens?: number;
}

/** Adds one line to a diagnostics file. A phase that writes to its own has failed. */
export function appendDiagnostic(file: string, { phase, kind = 'diagnostic', ...rest }: Diagnostic): void {
  mkdirSync(dirname(file), { recursive: true });
  const line = { phase, outcome: 'failure', kind, ...rest, timestamp: new Date().toISOString() };
  appendFileSync(file, `${JSON.stringify(line)}\n`);
}

export function splitLines(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

export function linesOf(file: string): string[] {
  return existsSync(file) ? splitLines(readFileSync(file, 'utf8')) : [];
}

/** Zero for a missing file. */
export function countDiagnostics(file: string): number {
  return linesOf(file).length;
}

/** A line that is no JSON object is still a diagnostic. */
export function parseDiagnostic(line: string): Record<string, unknown> {
  try {
    if (line.startsWith('{')) return JSON.parse(line);
  } catch {
    // Its text is the error.
  }
  return { kind: 'diagnostic', error: line };
}

export function readDiagnostics(file: string): Record<string, unknown>[] {
  return linesOf(file).map(parseDiagnostic);
}
