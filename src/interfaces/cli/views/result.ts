import { clip } from '../../../base/text/clip.ts';
import { formatSpend } from '../../../base/text/spend.ts';
import type { FailureKind } from '../../../core/outcome.ts';
import type { RunResult, RunStatus } from '../../../core/schemas/run.ts';
import { indent, lines, paint } from '../terminal.ts';

const STYLES: Record<RunStatus, Parameters<typeof paint>[0]> = {
  verified: 'green',
  answered: 'green',
  unchanged: 'green',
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
  const where = `${commit?.slice(0, 8)} on ${branch}`;
  const sentences: Partial<Record<RunStatus, string>> = {
    verified: `${where} passed the checks and the review`,
    answered: 'the answer was reviewed, and no code changed',
    unchanged: 'nothing needed doing: the checks pass, and the reviewer agrees',
    completed: 'every phase passed',
    unverified: commit ? `${where} is not proved` : 'nothing changed, and that is not proved right',
    cancelled: 'nothing is left running',
    interrupted: 'its process died, or could not go on',
  };
  return sentences[status] ?? 'it has not ended yet';
}

const REMEDIES: Partial<Record<FailureKind, string>> = { auth: 'hive doctor', environment: 'hive doctor' };

function nextCommands({ id, status, failure, waitsFor, commit, fixTask }: RunResult): string[] {
  const diff = commit ? [`hive diff ${id}`] : [];
  if (waitsFor === 'approval') return [...diff, `hive approve ${id}`, `hive reject ${id} --note "why"`];
  if (status === 'waiting' && failure?.kind === 'blocked' && failure.phase !== 'approval') {
    return [`hive resume ${id} --note "your answer"`];
  }
  if (status === 'waiting' || status === 'interrupted') return [`hive resume ${id}`];
  if (status === 'verified') return [...diff, `hive apply ${id}`];
  if (status === 'running') return [`hive logs ${id} --follow`, `hive cancel ${id}`];
  if (!failure) return diff;
  return [REMEDIES[failure.kind] ?? `hive logs ${id}`, ...(fixTask ? [`hive board show ${fixTask}`] : [])];
}

function listed(label: string, items: string[] = []): string | false {
  const more = items.length > 5 ? `; and ${items.length - 5} more` : '';
  return items.length > 0 && `${label}: ${items.slice(0, 5).join('; ')}${more}`;
}

export function renderOutcome(result: RunResult): string {
  const { status, failure, answer, proof, notChecked, branch, fixTask, spend } = result;
  const details = lines(
    failure && clip(failure.message, 2000),
    listed('Failed before, pass now', proof?.redToGreen),
    listed('Changed tests', proof?.testChanges),
    ...notChecked,
    status !== 'verified' && status !== 'unverified' && branch && `The work so far is on ${branch}.`,
    fixTask && `The failure is filed as ${fixTask}.`,
    (spend.cost !== null || spend.tokens !== null) && `Spent: ${formatSpend(spend)}`,
  );
  return lines(answer && `${answer}\n`, `${paintStatus(status)}: ${whatHappened(result)}`, indent(details) || null);
}

export function renderNext(result: RunResult): string | false {
  const commands = nextCommands(result);
  return commands.length > 0 && `Next: ${commands.map((command) => paint('cyan', command)).join('   ')}`;
}

export function renderResult(result: RunResult): string {
  return lines('', renderOutcome(result), renderNext(result));
}
