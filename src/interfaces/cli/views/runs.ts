import type { RunResult } from '../../../core/schemas/run.ts';
import { paint, table } from '../terminal.ts';
import { paintStatus } from './result.ts';

/** Local time, as 2026-01-31 09:05. */
export function formatTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function renderRuns(results: RunResult[]): string {
  return table(
    results.map(({ id, status, startedAt, workflow, title, failure }) => [
      id,
      paintStatus(status),
      paint('dim', formatTime(startedAt)),
      workflow,
      failure ? `${title} (${failure.phase}: ${failure.kind})` : title,
    ]),
  );
}
