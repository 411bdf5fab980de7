import { attentionAsText, attentionOf } from '../../base/text/attention.ts';
import { bullets } from '../../base/text/findings.ts';
import { formatPlan } from '../../base/text/plan.ts';
import { checkTaskText } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { Rejection } from '../../core/facts.ts';
import { inspectionsIn, withInspections } from '../../core/inspections.ts';
import type { Intent, IntentReading } from '../../core/intent.ts';
import { asksForAnswer, readIntent } from '../../core/intent.ts';
import { isRejectionKind } from '../../core/outcome.ts';
import type { Inspection } from '../../core/schemas/facts.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { startRun } from '../../orchestration/runs/start.ts';
import { loadConfig } from '../../services/config/load.ts';
import type { RunSpec, TaskDraft } from '../../services/config/run-spec.ts';
import type { Config } from '../../services/config/schema.ts';
import type { Picks } from '../../services/config/team.ts';
import { workflowNames } from '../../services/config/workflows.ts';
import { storeAttachments } from '../../services/workspace/attachments.ts';
import { lastProposal } from '../proposals.ts';
import { branchToApplyTo } from './apply-target.ts';
import type { RunRequest } from './choose.ts';
import { chooseWith } from './choose.ts';
import type { FinishedRun, FinishOptions } from './finish.ts';
import { finishRun } from './finish.ts';
import { workToFollowUp } from './follow-up-work.ts';
import { hasEnded } from './resume.ts';
import type { TaskOptions } from './start.ts';

export interface FollowUpOptions extends Omit<RunRequest, 'task'>, FinishOptions, Pick<TaskOptions, 'onChoice'> {
  /** What should change, or a question about the work. */
  text: string;
}

/** Why the earlier run failed, which the executor gets as it would in a revision. */
function rejectionsOf({ history }: Project, { id, failure }: RunResult): Rejection[] {
  if (!failure || !isRejectionKind(failure.kind)) return [];
  const last = history.find(id, 'step.finished').findLast(({ outcome }) => outcome.outcome === 'rejected')?.outcome;
  const findings = last?.outcome === 'rejected' && last.message === failure.message ? last.findings : [];
  return [{ ...failure, kind: failure.kind, findings }];
}

/** The reviewers' probes meet the follow-up's work too. */
function inspectionsOf({ history, runs }: Project, { id }: RunResult): Inspection[] {
  const seen = history.find(id, 'step.finished').map(({ outcome }) => inspectionsIn(outcome));
  return seen.reduce(withInspections, runs.spec(id).given.inspections ?? []);
}

function isUnfinished({ status }: RunResult): boolean {
  return status === 'failed' || status === 'cancelled';
}

/** "Go on" names no kind of task, so after an unfinished question it is still that question. */
function readingAfter(earlier: RunResult, { text, intent }: FollowUpOptions): IntentReading {
  if (intent) return { intent, confidence: 1, keywords: [] };
  const read = readIntent(text);
  const goesOnAsking = read.keywords.length === 0 && isUnfinished(earlier) && asksForAnswer(earlier.intent);
  return goesOnAsking ? { ...read, intent: earlier.intent } : read;
}

/** All that the earlier run had to go by: its task, the plan that it left half done, and the user's notes. */
function taskSoFar({ history }: Project, { task }: RunSpec, earlier: RunResult): string {
  const { id, plan } = earlier;
  // A plan that no executor was given may be one that the user rejected.
  const wasBegun = history.find(id, 'step.started').some(({ action }) => action === 'build');
  const notes = history.find(id, 'note').map(({ text }) => text);
  const parts = [
    task,
    plan && wasBegun && isUnfinished(earlier) && `The plan for that:\n${formatPlan(plan)}`,
    notes.length > 0 && `The user added meanwhile:\n${bullets(notes)}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** A follow-up of the same kind keeps the workflow, but is not planned again where a plan was made. */
function workflowAfter(spec: RunSpec, earlier: RunResult, intent: Intent, config: Config): string {
  const { name } = spec.workflow;
  const isSameKind = asksForAnswer(intent) === asksForAnswer(spec.intent);
  const isPlanned = name === 'planExecuteReview' && earlier.plan;
  if (isSameKind && !isPlanned && workflowNames(config).includes(name)) return name;
  return asksForAnswer(intent) ? 'peerReview' : 'simpleChain';
}

/** The earlier run's choice of agents, as far as they still exist and the workflow has their role. */
function picksAfter({ picks = {} }: RunSpec, known: string[]): Picks {
  const keep = (names?: string[]): string[] | undefined =>
    names?.every((name) => known.includes(name)) ? names : undefined;
  return { executor: keep(picks.executor), reviewer: keep(picks.reviewer) };
}

function requestAfter(
  spec: RunSpec,
  earlier: RunResult,
  config: Config,
  options: FollowUpOptions,
): Omit<RunRequest, 'task'> {
  const { intent } = readingAfter(earlier, options);
  const kept = picksAfter(spec, [...Object.keys(options.agents ?? {}), ...Object.keys(config.agents)]);
  return {
    intent,
    workflow: options.workflow ?? (options.planner ? undefined : workflowAfter(spec, earlier, intent, config)),
    planner: options.planner,
    executor: options.executor ?? kept.executor,
    reviewer: options.reviewer ?? kept.reviewer,
    plan: options.plan,
    prove: options.prove ?? (spec.prove && !asksForAnswer(intent)),
    strict: options.strict,
  };
}

export function requireEnded(result: RunResult): void {
  const { id, status } = result;
  const way = status === 'running' ? `hive tell ${id} "text"` : `hive resume ${id} --note "text"`;
  if (!hasEnded(result)) throw new UsageError(`Run ${id} is ${status}.`, { inTerminal: `To add to its task: ${way}` });
}

/** The specification of a run that goes on from an ended one. */
export async function followUpSpec(project: Project, earlier: RunResult, options: FollowUpOptions): Promise<TaskDraft> {
  const { text } = options;
  checkTaskText(text);
  const spec = project.runs.spec(earlier.id);
  const supplied = Object.keys(options.agents ?? {});
  const config = await loadConfig(project.root, supplied);
  const { isApplied, ...work } = await workToFollowUp(project, earlier);
  const runs = [...(spec.thread?.runs ?? []), earlier.id];
  const proposal = isApplied ? undefined : lastProposal(project, runs, earlier.base);
  if (proposal) await (await import('../forge.ts')).refuseIfMerged(project, proposal);
  const task = `${taskSoFar(project, spec, earlier)}\n\nFollow-up ${runs.length} from the user, which outweighs what stands above:\n${text}`;
  const request = { ...requestAfter(spec, earlier, config, options), task };
  if (isApplied) request.prove = options.prove;
  const choice = chooseWith({ ...config, strict: config.strict || spec.config.strict }, request, supplied);
  options.onChoice?.({ ...choice, reading: readingAfter(earlier, options) });
  const owesChange = !isApplied && isUnfinished(earlier) && !asksForAnswer(spec.intent);
  const fixTasks = [...(spec.thread?.fixTasks ?? []), ...(earlier.fixTask ? [earlier.fixTask] : [])];
  return {
    title: text,
    // One commit holds the whole thread's change, so it keeps the first task's subject.
    subject: work.commit === work.base && !owesChange ? undefined : (spec.subject ?? spec.title),
    task,
    intent: choice.reading.intent,
    workflow: choice.workflow,
    given: isApplied
      ? { work, rejections: [] }
      : { work, rejections: rejectionsOf(project, earlier), inspections: inspectionsOf(project, earlier) },
    prove: request.prove ?? false,
    config: choice.config,
    briefing: { shown: attentionAsText(attentionOf(earlier)) },
    picks: choice.picks,
    attachments: await storeAttachments(project.root, options.attach, spec.attachments),
    folder: spec.folder,
    ...(isApplied ? {} : { uncommitted: spec.uncommitted, includes: spec.includes, pull: spec.pull }),
    thread: { runs, request: text, fixTasks },
  };
}

/** Starts a run from the work of an ended one, by default the newest. */
export async function continueRun(
  project: Project,
  run: string | undefined,
  options: FollowUpOptions,
): Promise<FinishedRun> {
  const earlier = project.runs.find(run);
  requireEnded(earlier);
  if (options.apply) await branchToApplyTo(project.root);
  return finishRun(project, await startRun(project, await followUpSpec(project, earlier, options), options), options);
}
