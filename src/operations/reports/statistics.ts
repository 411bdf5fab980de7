import type { Project } from '../../orchestration/project/project.ts';
import { readDiagnostics } from '../../services/board/diagnostics.ts';

/** The local midnight with which the last `days` days begin. */
export function startOfLast(days: number): number {
  const start = new Date();
  start.setDate(start.getDate() - days + 1);
  return start.setHours(0, 0, 0, 0);
}

interface FailureCount {
  phase: string;
  kind: string;
  count: number;
}

function countFailures(file: string, since: number): FailureCount[] {
  const groups = new Map<string, FailureCount>();
  for (const { phase = 'unknown', kind = 'diagnostic', timestamp } of readDiagnostics(file)) {
    if (Date.parse(String(timestamp)) < since) continue;
    const key = JSON.stringify([phase, kind]);
    groups.set(key, { phase: String(phase), kind: String(kind), count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()].sort((one, other) => other.count - one.count);
}

export function statisticsOf(
  { diagnosticsFile, runs }: Project,
  days: number,
): { failures: FailureCount[]; agents: ReturnType<Project['runs']['firstAttempts']> } {
  const since = startOfLast(days);
  return { failures: countFailures(diagnosticsFile, since), agents: runs.firstAttempts(since) };
}
