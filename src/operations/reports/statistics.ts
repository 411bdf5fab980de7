import type { Project } from '../../orchestration/project/project.ts';
import { listFailures } from './failures.ts';
import { type FirstAttempts, firstAttempts } from './first-attempts.ts';
import type { Period } from './period.ts';

/** A step that asks a question or meets a cap is in the failure log, but nothing went wrong in it. */
const WAITS: unknown[] = ['blocked', 'budget'];

interface FailureCount {
  phase: string;
  kind: string;
  count: number;
}

export interface Statistics {
  failures: FailureCount[];
  failuresByAgent: (FailureCount & { agent: string })[];
  agents: FirstAttempts[];
}

/** Counts equal items. The commonest comes first. */
function tally<Item extends object>(items: Item[]): (Item & { count: number })[] {
  const groups = new Map<string, Item & { count: number }>();
  for (const item of items) {
    const key = JSON.stringify(item);
    groups.set(key, { ...item, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()].sort((one, other) => other.count - one.count);
}

export function statisticsOf(project: Project, { since }: Period): Statistics {
  const failures = listFailures(project, since)
    .filter(({ kind }) => !WAITS.includes(kind))
    .map(({ agent, phase = 'unknown', kind = 'diagnostic' }) => ({ agent, phase: String(phase), kind: String(kind) }));
  const byAgents = failures.filter(({ agent, kind }) => agent && kind !== 'environment');
  return {
    failures: tally(failures.map(({ phase, kind }) => ({ phase, kind }))),
    failuresByAgent: tally(byAgents.map((failure) => ({ ...failure, agent: String(failure.agent) }))),
    agents: firstAttempts(project, since),
  };
}
