import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../../../core/engine.ts';
import { UsageError } from '../../../core/errors.ts';
import type { RunResult } from '../../../core/schemas/run.ts';
import { isLoopRunning } from '../../../operations/reports/status.ts';
import { apply } from '../../../operations/runs/apply.ts';
import { cancelRun } from '../../../operations/runs/cancel.ts';
import { answerApproval } from '../../../orchestration/runs/gates.ts';
import { diffArguments, receiptOf } from '../../../orchestration/runs/inspect.ts';
import { resumeRun } from '../../../orchestration/runs/resume.ts';
import { choose, startRun } from '../../../orchestration/runs/start.ts';
import { git, tryGit } from '../../../services/workspace/git.ts';
import { logFileOf } from '../../../steps/log.ts';
import { readPiece } from '../log-piece.ts';
import { planIn, publicEvent, timelineOf } from '../timeline.ts';
import { type Handlers, type Hive, pageOf } from './handler.ts';

const FOLLOW_POLL_MS = 100;
const MAX_DIFF_CHARACTERS = 2_000_000;

function resume({ project, background }: Hive, id: string, note?: string): Promise<RunResult> {
  return background.launch((controls) => resumeRun(project, id, { ...controls, note }));
}

/** A live loop takes an answered task up by itself. */
function answer(hive: Hive, id: string, verdict: Answer, goesOn: boolean): RunResult | Promise<RunResult> {
  const result = answerApproval(hive.project, id, verdict);
  return goesOn && !(result.task && isLoopRunning(hive.project)) ? resume(hive, result.id) : result;
}

export const runHandlers = {
  listRuns: ({ project: { runs } }, { limit, cursor, ...filter }) =>
    pageOf(runs.list({ ...filter, before: cursor && runs.find(cursor).id, limit: limit + 1 }), limit),

  startRun: ({ project, background }, request) =>
    background.launch(async (controls) => startRun(project, await choose(project.root, request), controls)),

  async getRun({ project: { root, runs, history } }, { id }) {
    const result = runs.find(id);
    const { task: request, workflow } = runs.spec(result.id);
    const events = history.ofRun(result.id);
    const onBranch = result.commit && (await tryGit(root, ['merge-base', '--is-ancestor', result.commit, 'HEAD']));
    return {
      ...result,
      request,
      lanes: workflow.lanes,
      timeline: timelineOf(events, result),
      plan: planIn(events),
      notes: events.flatMap((event) => ('text' in event ? event.text : [])),
      applied: Boolean(onBranch && onBranch.code === 0),
    };
  },

  async followRun({ project: { runs, history }, background }, { id, after, wait }) {
    const deadline = Date.now() + wait * 1000;
    while (runs.find(id).status === 'running' && Date.now() < deadline && !background.signal.aborted) {
      await sleep(FOLLOW_POLL_MS);
    }
    const run = runs.find(id);
    const events = history.ofRun(run.id, after).map(publicEvent);
    return { run, events, last: events.at(-1)?.id ?? after };
  },

  async getDiff({ project: { root, runs, history } }, { id, commit: wanted }) {
    const result = runs.find(id);
    const candidates = timelineOf(history.ofRun(result.id), result).map(({ commit }) => commit);
    if (wanted && ![result.commit, ...candidates].includes(wanted)) {
      throw new UsageError(`Run ${result.id} has no candidate ${wanted}.`);
    }
    const change = { base: result.base, commit: wanted ?? result.commit };
    const diff = await git(root, diffArguments(change));
    const cut = diff.length > MAX_DIFF_CHARACTERS;
    return { ...change, diff: cut ? diff.slice(0, diff.lastIndexOf('\n', MAX_DIFF_CHARACTERS)) : diff, cut };
  },

  getLog({ project: { runs, history, logsFolder } }, { id, step, from }) {
    const run = runs.find(id).id;
    const isKnown = step === 'base' || history.find(run, 'step.started', step).length > 0;
    if (!isKnown) throw new UsageError(`Run ${run} has no step "${step}".`);
    return readPiece(logFileOf(logsFolder, run, step), from);
  },

  getReceipt: async ({ project }, { id }) => ({ receipt: await receiptOf(project, project.runs.find(id)) }),
  cancelRun: ({ project, background }, { id }) => background.track(() => cancelRun(project, id)),
  resumeRun: (hive, { id, note }) => resume(hive, id, note),
  approveRun: (hive, { id, resume }) => answer(hive, id, { decision: 'approve' }, resume),
  rejectRun: (hive, { id, note, resume }) => answer(hive, id, { decision: 'reject', note }, resume),

  async applyRun({ project, background }, { id }) {
    const outcome = await background.track((signal) => apply(project, project.runs.find(id).id, { signal }));
    return outcome.outcome === 'passed' ? { applied: true, ...outcome.value } : { applied: false, ...outcome };
  },
} satisfies Partial<Handlers>;
