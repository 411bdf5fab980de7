import { basename } from 'node:path';
import { UsageError } from '../../../core/errors.ts';
import { type CostReport, costReport } from '../../../operations/reports/cost.ts';
import { statusOf } from '../../../operations/reports/status.ts';
import { readDiagnostics } from '../../../services/board/diagnostics.ts';
import { loadSettings } from '../../../services/config/load.ts';
import { workflowNames } from '../../../services/config/workflows.ts';
import { currentBranch } from '../../../services/workspace/repository.ts';
import type { AnswerOf } from '../../api/operations.ts';
import type { Handlers } from './handler.ts';

const MAX_LISTED = 100;

/** The local midnight with which the last `days` days begin. */
function startOfLast(days: number): number {
  const start = new Date();
  start.setDate(start.getDate() - days + 1);
  return start.setHours(0, 0, 0, 0);
}

function countFailures(file: string, since: number): AnswerOf<'statistics'>['failures'] {
  const groups = new Map<string, { phase: string; kind: string; count: number }>();
  for (const { phase = 'unknown', kind = 'diagnostic', timestamp } of readDiagnostics(file)) {
    if (Date.parse(String(timestamp)) < since) continue;
    const key = JSON.stringify([phase, kind]);
    groups.set(key, { phase: String(phase), kind: String(kind), count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()].sort((one, other) => other.count - one.count);
}

export const reportHandlers = {
  async overview({ project }) {
    const branch = (await currentBranch(project.root)) ?? null;
    const { running, interrupted, waiting, blocked, tasks, loop } = statusOf(project, MAX_LISTED);
    const listed = [running, interrupted, waiting].flatMap(({ newest }) => newest.map(({ id }) => id));
    return {
      name: basename(project.root),
      branch,
      running: running.newest,
      waiting: [...waiting.newest, ...interrupted.newest],
      blocked: blocked.filter(({ run }) => !run || !listed.includes(run)),
      tasks,
      loop,
    };
  },

  async team({ project }) {
    const config = await loadSettings(project.root);
    return { workflows: workflowNames(config), agents: Object.keys(config.agents) };
  },

  /** The cursor is a line's number, which stays put while the log grows. */
  listDiagnostics({ project }, { limit, cursor }) {
    if (cursor && !/^\d+$/.test(cursor)) throw new UsageError(`"${cursor}" is not a cursor of this list.`);
    const older = readDiagnostics(project.diagnosticsFile).slice(0, cursor ? Number(cursor) : undefined);
    return { items: older.slice(-limit).reverse(), next: older.length > limit ? String(older.length - limit) : null };
  },

  cost({ project }, { days }) {
    const by = (group: CostReport['by']): CostReport => costReport(project, group, startOfLast(days));
    const { total, rows } = by('day');
    return { total, day: rows, agent: by('agent').rows, phase: by('phase').rows };
  },

  statistics({ project: { diagnosticsFile, runs } }, { days }) {
    const since = startOfLast(days);
    return { failures: countFailures(diagnosticsFile, since), agents: runs.firstAttempts(since) };
  },
} satisfies Partial<Handlers>;
