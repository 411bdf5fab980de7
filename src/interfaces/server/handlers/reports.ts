import { basename } from 'node:path';
import { UsageError } from '../../../core/errors.ts';
import { type CostReport, costReport } from '../../../operations/reports/cost.ts';
import { startOfLast, statisticsOf } from '../../../operations/reports/statistics.ts';
import { statusOf } from '../../../operations/reports/status.ts';
import { readDiagnostics } from '../../../services/board/diagnostics.ts';
import { loadSettings } from '../../../services/config/load.ts';
import { workflowNames } from '../../../services/config/workflows.ts';
import { currentBranch } from '../../../services/workspace/repository.ts';
import type { Handlers } from './handler.ts';

const MAX_LISTED = 100;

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

  statistics: ({ project }, { days }) => statisticsOf(project, days),
} satisfies Partial<Handlers>;
