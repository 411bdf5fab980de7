import { type Ending, type Gate, isSuccess } from '../../core/ending.ts';
import { workIn } from '../../core/engine.ts';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import type { Work } from '../../core/facts.ts';
import { isRejectionKind } from '../../core/outcome.ts';
import type { RunResult, RunStatus } from '../../core/result.ts';
import { appendDiagnostic } from '../../services/board/diagnostics.ts';
import { recordCancellation, recordFailure, recordHalt, recordSuccess } from '../../services/board/endings.ts';
import { finishFixesOf } from '../../services/board/fix-tasks.ts';
import { branchOf } from '../../services/config/run-spec.ts';
import { keepThoughts } from '../../services/planning/state.ts';
import { receiptOfRun } from '../../services/receipts/receipt.ts';
import { writeReceipt } from '../../services/receipts/storage.ts';
import { git } from '../../services/workspace/git.ts';
import type { RunContext } from '../../steps/context.ts';

/** Points the run's branch at the work, if there is any. */
async function publish({ project, spec }: RunContext, status: RunStatus, work: Work): Promise<RunResult> {
  const branch = work.commit === work.base ? null : branchOf(spec);
  if (branch) await git(project.root, ['update-ref', `refs/heads/${branch}`, work.commit]);
  return { ...project.runs.find(spec.id), status, base: work.base, commit: branch && work.commit, branch };
}

function finish({ project, emit }: RunContext, result: RunResult, gates: Gate[] = []): RunResult {
  project.runs.finish(result);
  emit({ type: 'run.ended', status: result.status, gates });
  return result;
}

function notCheckedIn(ending: Ending): string[] {
  const { evidence, reviews, work } = ending.facts;
  const onlyItself = reviews?.length && reviews.every(({ agent }) => agent === work.author?.agent);
  const sentences = [
    ...(ending.status === 'unverified' ? [ending.reason] : []),
    ...(evidence?.notChecked ?? []),
    ...(reviews?.some(({ sawCutDiff }) => sawCutDiff) ? ['The diff was too long to show the reviewer whole.'] : []),
    ...(onlyItself ? ['The work was reviewed by the agent that made it, in a separate conversation.'] : []),
  ];
  return [...new Set(sentences)];
}

async function resultOf(context: RunContext, ending: Ending): Promise<RunResult> {
  const { work, evidence } = ending.facts;
  const isApproved = isSuccess(ending) || ending.status === 'unverified';
  return {
    ...(await publish(context, ending.status, work)),
    answer: isApproved && (work.offer === 'answer' || work.offer === 'unchanged') ? work.reply : null,
    failure: 'failure' in ending ? ending.failure : null,
    proof:
      evidence?.checks.length && ending.status !== 'failed'
        ? { redToGreen: evidence.redToGreen, testChanges: evidence.testChanges.map(({ file }) => file) }
        : null,
    notChecked: notCheckedIn(ending),
    waitsFor: ending.status === 'waiting' ? (ending.gates[0]?.needs ?? null) : null,
  };
}

/** Returns the id of the fix task. */
function updateBoard(context: RunContext, ending: Ending, branch: string | null, baseIsRed: boolean): string | null {
  const { project, spec, secrets } = context;
  keepThoughts(project, spec, ending.facts);
  if (ending.status === 'failed') {
    return recordFailure(project.board, { spec, ending, branch, baseIsRed, hide: (text) => secrets.hide(text) });
  }
  if (isSuccess(ending) && !spec.loop) finishFixesOf(project.board, spec);
  else if (isSuccess(ending)) recordSuccess(project.board, spec, ending);
  else recordHalt(project.board, spec, ending);
  return null;
}

/** Stores how a run ended. The result and the board change together or not at all. */
export async function settle(context: RunContext, ending: Ending, baseIsRed: boolean): Promise<RunResult> {
  const { project, spec, secrets } = context;
  const result = await resultOf(context, ending);
  const { failure } = result;
  if (ending.status === 'verified')
    await writeReceipt(project.root, secrets.hideIn(receiptOfRun(ending, spec, result)));
  // A broken step has written its own line; a rejection becomes a failure only here.
  if (failure && isRejectionKind(failure.kind)) {
    const { phase, kind, message: error } = failure;
    appendDiagnostic(project.diagnosticsFile, { phase, kind, error, run_id: spec.id });
  }
  try {
    return project.database.transaction(() => {
      const fixTask = updateBoard(context, ending, result.branch, baseIsRed);
      return finish(context, { ...result, fixTask }, ending.status === 'waiting' ? ending.gates : []);
    });
  } catch (error) {
    const first = failure ? `The ${failure.phase} phase failed with ${failure.kind}: ${failure.message}\n` : '';
    throw new EnvironmentError(`${first}The end of run ${spec.id} could not be stored. ${messageOf(error)}`);
  }
}

/** For a run that the interpreter did not bring to its end. */
export function latestWork({ project, spec }: RunContext): Work {
  const built = project.history
    .find(spec.id, 'step.finished')
    .filter(({ outcome }) => outcome.outcome === 'passed' || outcome.kind === 'blocked')
    .flatMap(({ outcome }) => workIn(outcome) ?? []);
  return built.at(-1) ?? spec.given.work;
}

export async function settleCancelled(context: RunContext, byPerson: boolean): Promise<RunResult> {
  const { project, spec } = context;
  const result = await publish(context, 'cancelled', latestWork(context));
  return project.database.transaction(() => {
    recordCancellation(project.board, spec, byPerson);
    return finish(context, result);
  });
}
