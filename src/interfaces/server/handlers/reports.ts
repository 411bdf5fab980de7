import { basename } from 'node:path';
import { UsageError } from '../../../core/errors.ts';
import { unappliedWork } from '../../../operations/history/branch.ts';
import { takeKeys } from '../../../operations/keys.ts';
import { costIn } from '../../../operations/reports/cost.ts';
import { isSince, withAgent } from '../../../operations/reports/failures.ts';
import { lastDays } from '../../../operations/reports/period.ts';
import { statisticsOf } from '../../../operations/reports/statistics.ts';
import { statusOf } from '../../../operations/reports/status.ts';
import { readDiagnostics } from '../../../services/board/diagnostics.ts';
import { withNeed } from '../../../services/board/needs.ts';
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
    const heldBy = project.board.unfinishedFixes().find(({ state, fix }) => state === 'blocked' && fix?.holdsBoard);
    return {
      name: basename(project.root),
      branch,
      running: running.newest,
      waiting: [...waiting.newest, ...interrupted.newest],
      blocked: blocked.filter(({ run }) => !run || !listed.includes(run)).map((task) => withNeed(project, task)),
      tasks,
      loop: { ...loop, heldBy: heldBy ?? null, unapplied: await unappliedWork(project) },
    };
  },

  setKeys: ({ project }, { keys }) => takeKeys(project, keys).then(() => ({})),
  async team({ project }) {
    const config = await loadSettings(project.root);
    return { workflows: workflowNames(config), agents: Object.keys(config.agents), hasApp: config.app !== undefined };
  },

  /** The cursor is a line's number, which stays put while the log grows. */
  listDiagnostics({ project }, { limit, cursor, days, timeZone }) {
    if (cursor && !/^\d+$/.test(cursor)) throw new UsageError(`"${cursor}" is not a cursor of this list.`);
    const since = days ? lastDays(days, timeZone).since : 0;
    const older = readDiagnostics(project.diagnosticsFile).slice(0, cursor ? Number(cursor) : undefined);
    const wanted = [...older.entries()].filter(([, entry]) => isSince(entry, since));
    const page = wanted.slice(-limit);
    const items = page.map(([, entry]) => withAgent(project, entry)).reverse();
    return { items, next: wanted.length > limit ? String(page[0]?.[0]) : null };
  },

  cost: ({ project }, { days, timeZone }) => costIn(project, lastDays(days, timeZone)),
  statistics: ({ project }, { days, timeZone }) => statisticsOf(project, lastDays(days, timeZone)),
} satisfies Partial<Handlers>;
