import { clip } from '../../../base/text/clip.ts';
import { describeFindings } from '../../../base/text/findings.ts';
import { formatPlan } from '../../../base/text/plan.ts';
import { formatSpend } from '../../../base/text/spend.ts';
import { awaitsPlanApproval } from '../../../core/approvals.ts';
import { describeDepth, NOTHING_TURNED_GREEN } from '../../../core/gaps.ts';
import type { FailureKind } from '../../../core/outcome.ts';
import { isRejectionKind } from '../../../core/outcome.ts';
import { isPaused } from '../../../core/pause.ts';
import type { Plan } from '../../../core/schemas/facts.ts';
import type { Failure, RunResult, RunStatus } from '../../../core/schemas/run.ts';
import { indent, lines, paint } from '../terminal.ts';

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

function whatHappened({ status, failure, commit, branch }: RunResult): string {
  if (failure)
    return `the ${failure.phase} phase ${status === 'waiting' ? 'waits' : 'stopped the run'} (${failure.kind})`;
  const where = branch ? `${commit?.slice(0, 8)} on ${branch}` : 'the change';
  const sentences: Partial<Record<RunStatus, string>> = {
    verified: `${where} passed the checks and the review`,
    answered: 'the answer was reviewed, and no code changed',
    unchanged: 'nothing needed doing: the checks pass, and the reviewer agrees',
    checked: 'the change passes the checks, and the tests as they were before it',
    completed: 'every phase passed',
    unverified: commit ? `${where} is not proved` : 'nothing changed, and that is not proved right',
    cancelled: 'nothing is left running',
    interrupted: 'its process died, or could not go on',
  };
  return sentences[status] ?? 'it has not ended yet';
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
  if (isCheck && !failure) return [`hive show ${id} --markdown`];
  if (status === 'verified') return [...diff, `hive apply ${id}`, `hive continue ${id} "what to change"`];
  return failure ? nextAfterFailure(result, failure) : diff;
}

export function renderPlan(plan: Plan): string {
  return `${paint('bold', 'Plan')}\n${indent(formatPlan(plan))}`;
}

function listed(label: string, items: string[] = []): string | false {
  const more = items.length > 5 ? `; and ${items.length - 5} more` : '';
  return items.length > 0 && `${label}: ${items.slice(0, 5).join('; ')}${more}`;
}

function renderProof({ proof, commit }: RunResult): string | false {
  if (!proof) return false;
  const [strength, ...gaps] = commit ? describeDepth(proof) : [];
  return (
    lines(
      listed('Failed before, pass now', proof.redToGreen) || (commit && NOTHING_TURNED_GREEN),
      listed("The examiner's unseen tests pass", proof.unseenTests),
      listed('Changed tests', proof.testChanges),
      listed('Old tests were edited in', proof.editedTests),
      strength && (gaps.length > 0 ? paint('yellow', strength) : strength),
      indent(lines(...gaps)) || null,
    ) || false
  );
}

export function renderOutcome(result: RunResult): string {
  const { status, failure, answer, notChecked, branch, fixTask, spend, plan, findings = [], resumesAt } = result;
  const details = lines(
    failure && clip(failure.message, 2000),
    findings.length > 0 && `${failure ? '' : 'The review notes:\n'}${clip(describeFindings(findings), 4000)}`,
    resumesAt && `It can go on at ${new Date(resumesAt).toLocaleString()}.`,
    renderProof(result),
    ...notChecked,
    status !== 'verified' && status !== 'unverified' && branch && `The work so far is on ${branch}.`,
    fixTask && `The failure is filed as ${fixTask}.`,
    (spend.cost !== null || spend.tokens !== null) && `Spent: ${formatSpend(spend)}`,
  );
  return lines(
    answer && `${answer}\n`,
    plan && awaitsPlanApproval(result) && `${renderPlan(plan)}\n`,
    `${paintStatus(status)}: ${whatHappened(result)}`,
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
