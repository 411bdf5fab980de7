import { setTimeout as sleep } from 'node:timers/promises';
import type { RunFilter } from '../../base/store/runs.ts';
import type { Plan } from '../../core/schemas/facts.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
import type { HiveEvent, TimedStep, Wait } from '../../core/schemas/timeline.ts';
import type { Lane } from '../../core/workflow.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { receiptOf } from '../../orchestration/runs/inspect.ts';
import type { Picks } from '../../services/config/team.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { type CheckOptions, optionsOfCheck } from '../check/options.ts';
import { isApplied } from './branch.ts';
import { appliedFollowUp, followUpsOf } from './follow-ups.ts';
import { cutOffEdits } from './live-edits.ts';
import { planIn, publicEvent, timelineOfRun } from './timeline.ts';
import { waitsOf } from './waits.ts';

const FOLLOW_POLL_MS = 100;

interface ThreadEntry {
  run: string;
  status: RunStatus;
  /** The first task, or the follow-up's own text. */
  request: string;
}

/** A run with its receipt, and with the first run and the follow-ups up to it. */
export interface ShownRun extends RunResult {
  receipt: Receipt | null;
  thread: ThreadEntry[];
  /** The runs that go on from it. */
  followUps: ThreadEntry[];
}

export interface ListOptions extends Omit<RunFilter, 'before'> {
  /** Only runs that are older than this one. */
  before?: string;
}

/** Newest first. */
export function listRuns({ runs }: Project, { before, ...filter }: ListOptions = {}): RunResult[] {
  return runs.list({ ...filter, before: before && runs.find(before).id });
}

function threadOf(project: Project, id: string): Pick<ShownRun, 'thread' | 'followUps'> {
  const { runs } = project;
  function entryOf(run: string): ThreadEntry {
    const { thread, task } = runs.spec(run);
    return { run, status: runs.find(run).status, request: thread?.request ?? task };
  }
  return {
    thread: [...(runs.spec(id).thread?.runs ?? []), id].map(entryOf),
    followUps: followUpsOf(project, id).map((later) => entryOf(later.id)),
  };
}

/** Takes an id or the start of one; without either, the newest run. */
export async function showRun(project: Project, run?: string): Promise<ShownRun> {
  const result = project.runs.find(run);
  const plan = result.plan ?? planIn(project.history.ofRun(result.id)) ?? undefined;
  return { ...result, plan, receipt: await receiptOf(project, result), ...threadOf(project, result.id) };
}

export interface RunDetails extends Pick<ShownRun, 'thread' | 'followUps'> {
  request: string;
  lanes: Lane[];
  timeline: TimedStep[];
  plan: Plan | null;
  notes: string[];
  applied: boolean;
  waits: Wait[];
  winner: string | null;
  byLoop: boolean;
  options: Picks & { prove: boolean; strict?: boolean; plan: boolean } & Pick<CheckOptions, 'ref' | 'base' | 'task'>;
  replacedBy: string | null;
  hasCutOffEdits: boolean;
}

function hasPlanApproval({ phases }: Lane): boolean {
  return phases.some(({ action }, index) => action === 'plan' && phases[index + 1]?.action === 'approval');
}

export async function describeRun(project: Project, run: string): Promise<RunResult & RunDetails> {
  const { root, runs, history } = project;
  const result = runs.find(run);
  const spec = runs.spec(result.id);
  const { task: request, workflow, picks, prove, loop, config } = spec;
  const timeline = timelineOfRun(project, result);
  const events = history.ofRun(result.id);
  return {
    ...result,
    request,
    lanes: workflow.lanes,
    timeline,
    waits: waitsOf(project, result, timeline),
    winner: history.find(result.id, 'race.won')[0]?.lane ?? null,
    byLoop: loop !== undefined,
    options: {
      ...(spec.check ? optionsOfCheck(spec) : picks),
      prove,
      strict: config.strict,
      plan: workflow.lanes.some(hasPlanApproval),
    },
    plan: planIn(events),
    notes: events.flatMap((event) => ('text' in event ? event.text : [])),
    applied: result.commit !== null && (await isApplied(root, result.commit)),
    replacedBy: (await appliedFollowUp(project, result)) ?? null,
    hasCutOffEdits: (await cutOffEdits(project, result)) !== undefined,
    ...threadOf(project, result.id),
  };
}

/** A run's events after a given one. It first waits, at most `until` that time, for the run to stop running. */
export async function followRun(
  { runs, history }: Project,
  id: string,
  { after, until, signal }: { after: number; until: number; signal: AbortSignal },
): Promise<{ run: RunResult; events: HiveEvent[]; last: number }> {
  while (runs.find(id).status === 'running' && Date.now() < until && !signal.aborted) await sleep(FOLLOW_POLL_MS);
  const run = runs.find(id);
  const events = history.ofRun(run.id, after).map(publicEvent);
  return { run, events, last: events.at(-1)?.id ?? after };
}
