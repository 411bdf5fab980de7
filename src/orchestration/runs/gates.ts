import type { StoredEvent } from '../../base/store/history.ts';
import { checkTaskText } from '../../base/text/task.ts';
import { awaitsPlanApproval } from '../../core/approvals.ts';
import type { Gate } from '../../core/ending.ts';
import { type Answer, workIn } from '../../core/engine.ts';
import { UsageError } from '../../core/errors.ts';
import { laneOf } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../project/project.ts';

/** Where a run last stopped to wait, and has had no answer. */
export function openGates({ history }: Project, id: string): Gate[] {
  const gates = history.find(id, 'run.ended').at(-1)?.gates ?? [];
  return gates.filter(({ key }) => history.find(id, 'answer', key).length === 0);
}

/** The end of the step that made a run wait at a gate. An approval has none. */
export function stepAt({ history }: Project, id: string, { key }: Gate): StoredEvent<'step.finished'> | undefined {
  return history.find(id, 'step.finished').findLast((step) => step.key.startsWith(`${key}/`));
}

/** What an agent asked, if that is why the run waits at this gate. */
export function questionAt(project: Project, id: string, gate: Gate): string | undefined {
  const outcome = stepAt(project, id, gate)?.outcome;
  return outcome?.outcome === 'failed' && outcome.kind === 'blocked' && !outcome.interrupted
    ? outcome.message
    : undefined;
}

/** The commit that waits at a gate. In a race it may be another than the run's. */
export function candidateAt({ runs, history }: Project, { id, commit }: RunResult, { key }: Gate): string | null {
  if (runs.spec(id).workflow.lanes.length === 1) return commit;
  const steps = history.find(id, 'step.finished').filter((step) => laneOf(step.key) === laneOf(key));
  const work = steps.flatMap(({ outcome }) => workIn(outcome) ?? []).at(-1);
  return work && work.commit !== work.base ? work.commit : null;
}

/** What a person had in front of them. Their verdict is refused if the run has moved on from it. */
export interface Seen {
  /** The key of the approval's gate. */
  gate?: string;
  commit?: string;
}

function approvalOf(project: Project, result: RunResult, seen: Seen): Gate {
  const open = result.status === 'waiting' ? openGates(project, result.id) : [];
  const approvals = open.filter(({ needs }) => needs === 'approval');
  if (approvals.length === 0)
    throw new UsageError(`Run ${result.id} is not waiting for an approval.`, {
      inTerminal: `See its state with: hive show ${result.id}`,
    });
  const isSeen = (gate: Gate): boolean =>
    (!seen.gate || seen.gate === gate.key) && (!seen.commit || seen.commit === candidateAt(project, result, gate));
  const gate = approvals.find(isSeen);
  if (!gate) throw new UsageError(`Run ${result.id} has moved on from what you saw. Look at what it waits with now.`);
  return gate;
}

function recordAnswer({ history }: Project, result: RunResult, key: string, answer: Answer): void {
  if (answer.plan && !awaitsPlanApproval(result)) {
    throw new UsageError(`Run ${result.id} is not waiting for the approval of a plan.`, {
      inTerminal: 'Leave out --plan.',
    });
  }
  history.record(result.id, { type: 'answer', key, ...answer });
  // A rejection's note reaches the agents as its finding.
  if (answer.decision === 'approve' && answer.note) history.record(result.id, { type: 'note', text: answer.note });
}

/** Stores a person's verdict. The run acts on it when it is resumed. */
export function answerApproval(project: Project, run: string, answer: Answer, seen: Seen = {}): RunResult {
  const { database, runs, board } = project;
  if (answer.note !== undefined) checkTaskText(answer.note);
  return database.transaction(() => {
    const result = runs.find(run);
    recordAnswer(project, result, approvalOf(project, result, seen).key, answer);
    if (result.task && board.get(result.task).state === 'blocked') board.update(result.task, { state: 'open' });
    const verdict = answer.decision === 'approve' ? 'approved' : 'rejected';
    const failure = result.failure && { ...result.failure, message: `A person has ${verdict} it.` };
    const answered: RunResult = { ...result, plan: answer.plan ?? result.plan, failure, waitsFor: 'resume' };
    runs.finish(answered);
    return answered;
  });
}

/** Stores the answer to the question that a run waits with. The run goes on from there when it is resumed. */
export function answerQuestion(project: Project, id: string, text: string): void {
  const { runs, history } = project;
  const result = runs.find(id);
  if (result.status !== 'waiting' || !result.failure) throw new UsageError(`Run ${id} waits for no answer.`);
  history.record(id, { type: 'note', text: `Asked "${result.failure.message}", the user says: ${text}` });
  for (const { key } of openGates(project, id)) history.record(id, { type: 'answer', key, decision: 'continue' });
  runs.finish({ ...result, failure: { ...result.failure, message: 'A person has answered.' } });
}

/**
 * An approval may be a run's last phase, so that no step would see the notes that came while the run waited.
 * The approval is recorded again with their number, just before the run goes on.
 */
export function countNotesAtApprovals({ history }: Project, id: string): void {
  const lastStart = history.find(id, 'run.started').at(-1)?.id ?? 0;
  const fresh = history.find(id, 'answer').filter((answer) => answer.id > lastStart && answer.decision === 'approve');
  for (const { id: _, run, at, ...answer } of fresh) {
    const total = history.notesAt(id, answer.key).length;
    if (total > 0) history.record(id, { ...answer, notes: { read: total, total } });
  }
}
