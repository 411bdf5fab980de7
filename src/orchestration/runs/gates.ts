import { checkTaskText } from '../../base/text/task.ts';
import { awaitsPlanApproval } from '../../core/approvals.ts';
import type { Gate } from '../../core/ending.ts';
import type { Answer } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../project/project.ts';

/** Where a run last stopped to wait, and has had no answer. */
export function openGates({ history }: Project, id: string): Gate[] {
  const gates = history.find(id, 'run.ended').at(-1)?.gates ?? [];
  return gates.filter(({ key }) => history.find(id, 'answer', key).length === 0);
}

function recordAnswer({ history }: Project, result: RunResult, key: string, answer: Answer): void {
  if (answer.plan && !awaitsPlanApproval(result)) {
    throw new UsageError(`Run ${result.id} is not waiting for the approval of a plan.`);
  }
  history.record(result.id, { type: 'answer', key, ...answer });
  // A rejection's note reaches the agents as its finding.
  if (answer.decision === 'approve' && answer.note) history.record(result.id, { type: 'note', text: answer.note });
}

/** Stores a person's verdict. The run acts on it when it is resumed. */
export function answerApproval(project: Project, run: string, answer: Answer): RunResult {
  const { database, runs, board } = project;
  if (answer.note !== undefined) checkTaskText(answer.note);
  return database.transaction(() => {
    const result = runs.find(run);
    const gate = result.status === 'waiting' && openGates(project, result.id).find(({ needs }) => needs === 'approval');
    if (!gate) throw new UsageError(`Run ${result.id} is not waiting for an approval.`);
    recordAnswer(project, result, gate.key, answer);
    if (result.task && board.get(result.task).state === 'blocked') board.update(result.task, { state: 'open' });
    const verdict = answer.decision === 'approve' ? 'approved' : 'rejected';
    const failure = result.failure && { ...result.failure, message: `A person has ${verdict} it.` };
    const answered: RunResult = { ...result, plan: answer.plan ?? result.plan, failure, waitsFor: 'resume' };
    runs.finish(answered);
    return answered;
  });
}

/**
 * An approval may be a run's last phase, so that no step would see the notes that came while the run waited.
 * The approval is recorded again with their number, just before the run goes on.
 */
export function countNotesAtApprovals({ history }: Project, id: string): void {
  const total = history.find(id, 'note').length;
  const lastStart = history.find(id, 'run.started').at(-1)?.id ?? 0;
  const fresh = history.find(id, 'answer').filter((answer) => answer.id > lastStart && answer.decision === 'approve');
  for (const { id: _, run, at, ...answer } of total > 0 ? fresh : []) {
    history.record(id, { ...answer, notes: { read: total, total } });
  }
}
