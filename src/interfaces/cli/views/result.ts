import { briefOf } from '../../../base/text/brief.ts';
import { clip } from '../../../base/text/clip.ts';
import { describeMainFindings } from '../../../base/text/findings.ts';
import { formatPlan } from '../../../base/text/plan.ts';
import { formatSpend } from '../../../base/text/spend.ts';
import { awaitsPlanApproval } from '../../../core/approvals.ts';
import { CLOSE_THE_GAPS, hasGaps } from '../../../core/attention.ts';
import type { FailureKind } from '../../../core/outcome.ts';
import { isRejectionKind } from '../../../core/outcome.ts';
import { differingPages } from '../../../core/pages.ts';
import { isPaused } from '../../../core/pause.ts';
import type { Plan } from '../../../core/schemas/facts.ts';
import type { Failure, RunResult, RunStatus } from '../../../core/schemas/run.ts';
import { indent, lines, paint } from '../terminal.ts';
import { renderBrief } from './brief.ts';

const STYLES: Record<RunStatus, Parameters<typeof paint>[0]> = {
  verified: 'green',
  answered: 'green',
  unchanged: 'green',
  checked: 'green',
  completed: 'green',
  failed: 'red',
  unverified: 'yellow',
  waiting: 'yellow',
  interrupted: 'yellow',
  cancelled: 'dim',
  running: 'cyan',
};

export function paintStatus(status: RunStatus): string {
  return paint(STYLES[status], status);
}

const REMEDIES: Partial<Record<FailureKind, string>> = { auth: 'hive doctor', environment: 'hive doctor' };

function nextWhileUnended(result: RunResult): string[] {
  const { id, status, failure, waitsFor, commit, resumesAt } = result;
  if (status === 'running') return [`hive logs ${id} --follow`, `hive tell ${id} "text"`, `hive cancel ${id}`];
  if (waitsFor === 'approval') {
    return [
      ...(commit ? [`hive diff ${id}`] : []),
      `hive approve ${id} --resume`,
      `hive reject ${id} --note "why" --resume`,
    ];
  }
  if (isPaused(result)) return [`hive resume ${id}`, `hive tell ${id} "text"`, `hive shell ${id}`];
  if (resumesAt) return [`hive resume ${id} --wait`];
  const isQuestion = failure?.kind === 'blocked' && failure.phase !== 'approval';
  // The task knows whether its question has been answered.
  if (isQuestion && result.task) return [`hive board show ${result.task}`];
  return [isQuestion ? `hive resume ${id} --note "your answer"` : `hive resume ${id}`];
}

function nextAfterFailure({ id, fixTask, workflow }: RunResult, failure: Failure): string[] {
  const isCheck = workflow === 'check';
  return [
    REMEDIES[failure.kind] ?? `hive logs ${id}`,
    ...(isCheck && !isRejectionKind(failure.kind)
      ? []
      : [`hive continue ${id} "${isCheck ? 'mend this' : 'what to do'}"`]),
    ...(fixTask ? [`hive board show ${fixTask}`] : []),
  ];
}

function nextCommands(result: RunResult): string[] {
  const { id, status, failure, commit, workflow } = result;
  if (status === 'running' || status === 'waiting' || status === 'interrupted') return nextWhileUnended(result);
  const diff = commit ? [`hive diff ${id}`] : [];
  const isCheck = workflow === 'check';
  if (status === 'cancelled') return isCheck ? [] : [`hive continue ${id} "go on"`];
  const closeGaps = hasGaps(result) && `hive continue ${id} "${CLOSE_THE_GAPS}"`;
  if (isCheck && !failure) return [closeGaps || `hive show ${id} --markdown`];
  const preview = differingPages(result.proof?.pages).length > 0 ? [`hive preview ${id}`] : [];
  if (status === 'verified')
    return [...diff, ...preview, `hive apply ${id}`, closeGaps || `hive continue ${id} "what to change"`];
  return failure ? nextAfterFailure(result, failure) : diff;
}

export function renderPlan(plan: Plan): string {
  return `${paint('bold', 'Plan')}\n${indent(formatPlan(plan))}`;
}

/** With `whole`, no list is cut. */
export function renderOutcome(result: RunResult, { whole = false } = {}): string {
  const { id, status, failure, answer, fixTask, spend, plan, findings = [], resumesAt } = result;
  const brief = briefOf(result);
  const details = lines(
    failure && clip(failure.message, 2000),
    status === 'failed' && findings.length > 0 && clip(describeMainFindings(findings), 4000),
    resumesAt && `It can go on at ${new Date(resumesAt).toLocaleString()}.`,
    renderBrief(brief, whole ? undefined : `hive show ${id}`) || null,
    fixTask && `The failure is filed as ${fixTask}.`,
    (spend.cost !== null || spend.tokens !== null) && `Spent: ${formatSpend(spend)}`,
  );
  return lines(
    answer && `${answer}\n`,
    plan && awaitsPlanApproval(result) && `${renderPlan(plan)}\n`,
    `${paintStatus(status)}: ${brief.headline}`,
    indent(details) || null,
  );
}

export function renderNext(result: RunResult): string | false {
  const commands = nextCommands(result);
  return commands.length > 0 && `Next: ${commands.map((command) => paint('cyan', command)).join('   ')}`;
}

export function renderResult(result: RunResult): string {
  return lines('', renderOutcome(result), renderNext(result));
}
