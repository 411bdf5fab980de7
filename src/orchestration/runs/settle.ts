import { type Ending, type Gate, isSuccess } from '../../core/ending.ts';
import { EnvironmentError, messageOf } from '../../core/errors.ts';
import { proofOf } from '../../core/evidence.ts';
import { isRejectionKind } from '../../core/outcome.ts';
import { withPictures } from '../../core/pages.ts';
import type { Evidence, Proof } from '../../core/schemas/evidence.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
import { pathOfPicture } from '../../services/app/pictures.ts';
import { attentionInWork } from '../../services/attention/work.ts';
import { appendDiagnostic } from '../../services/board/diagnostics.ts';
import { recordCancellation, recordEnding } from '../../services/board/endings.ts';
import { branchOf } from '../../services/config/run-spec.ts';
import { receiptOfRun } from '../../services/receipts/receipt.ts';
import { writeReceipt } from '../../services/receipts/storage.ts';
import { changedFiles } from '../../services/workspace/changed-files.ts';
import { describeDroppedWork } from '../../services/workspace/dropped-work.ts';
import { git } from '../../services/workspace/git.ts';
import { latestWork } from '../engines/latest-work.ts';
import type { EngineContext } from '../engines/run-context.ts';
import { unreadNotes } from './notes.ts';

/** Points the run's branch at the work, if there is any. */
async function publish({ project, spec }: EngineContext, status: RunStatus, work: Work): Promise<RunResult> {
  const commit = work.commit === work.base ? null : work.commit;
  // A checked change is the user's own, and needs no second branch.
  const branch = commit && !spec.check ? branchOf(spec) : null;
  if (branch) await git(project.root, ['update-ref', `refs/heads/${branch}`, work.commit]);
  return { ...project.runs.find(spec.id), status, base: work.base, commit, branch };
}

function finish({ project, emit }: EngineContext, result: RunResult, gates: Gate[] = []): RunResult {
  project.runs.finish(result);
  emit({ type: 'run.ended', status: result.status, gates });
  return result;
}

/** An answer whose reviewer broke, rather than disagreed, is still worth reading. */
function isUnreviewedAnswer(ending: Ending): boolean {
  return (
    'failure' in ending &&
    ending.facts.work.offer === 'answer' &&
    !isRejectionKind(ending.failure.kind) &&
    !ending.facts.reviews?.length
  );
}

function notCheckedIn(ending: Ending): string[] {
  const { evidence, reviews, work } = ending.facts;
  const onlyItself = reviews?.length && reviews.every(({ agent }) => agent === work.author?.agent);
  const sentences = [
    ...(ending.status === 'unverified' ? [ending.reason] : []),
    ...(isUnreviewedAnswer(ending) ? ['The answer is unreviewed.'] : []),
    ...(evidence?.notChecked ?? []),
    ...(work.notices ?? []),
    ...(reviews?.some(({ sawCutDiff }) => sawCutDiff) ? ['The diff was too long to show the reviewer whole.'] : []),
    ...(onlyItself ? ['The work was reviewed by the agent that made it, in a separate conversation.'] : []),
  ];
  return [...new Set(sentences)];
}

/** Undefined where only a person can end the wait. */
function resumesAtOf(gates: Gate[]): string | undefined {
  const waits = gates.flatMap(({ retryAfterMs }) => retryAfterMs ?? []);
  return waits.length > 0 ? new Date(Date.now() + Math.min(...waits)).toISOString() : undefined;
}

/** What the brief says beyond the proof. Work that failed is not offered, so nothing in it asks for attention. */
async function briefingOf(
  { project, spec }: EngineContext,
  { status, facts }: Ending,
): Promise<Pick<RunResult, 'change' | 'checks' | 'reviews' | 'attention'>> {
  const { work, evidence, reviews } = facts;
  const files = work.commit === work.base ? [] : await changedFiles(project.root, work.base, work.commit);
  const sum = (figure: 'additions' | 'deletions'): number => files.reduce((total, file) => total + file[figure], 0);
  const subject = work.subject ?? spec.subject ?? spec.title;
  const change = { subject, files: files.length, additions: sum('additions'), deletions: sum('deletions') };
  const offered = status !== 'failed' && {
    checks: evidence?.checks,
    reviews,
    attention: await attentionInWork(project, facts, { files, minScore: spec.config.limits.minScore }),
  };
  const nothing = { checks: undefined, reviews: undefined, attention: [] };
  return { change: files.length > 0 ? change : undefined, ...(offered || nothing) };
}

/** Null where neither a check nor the application ran. */
function shownProof({ project }: EngineContext, evidence: Evidence): Proof | null {
  const proof = proofOf(evidence);
  if (proof.pages) return { ...proof, pages: withPictures(proof.pages, (name) => pathOfPicture(project, name)) };
  return evidence.checks.length > 0 ? proof : null;
}

async function resultOf(context: EngineContext, ending: Ending): Promise<RunResult> {
  const { work, evidence, plan, landed, reviews = [] } = ending.facts;
  const findings = ending.status === 'failed' ? ending.findings : reviews.flatMap((review) => review.findings);
  const { uncommitted, check } = context.spec;
  const versions = uncommitted && !check && { base: work.base, uncommitted, result: work.tree };
  const dropped = versions ? await describeDroppedWork(context.project.root, versions) : [];
  const showsReply = isSuccess(ending) || ending.status === 'unverified' || isUnreviewedAnswer(ending);
  return {
    ...(await publish(context, ending.status, work)),
    ...(await briefingOf(context, ending)),
    answer: showsReply && (work.offer === 'answer' || work.offer === 'unchanged') ? work.reply : null,
    failure: 'failure' in ending ? ending.failure : null,
    plan,
    findings: findings.length > 0 ? findings : undefined,
    proof: evidence && ending.status !== 'failed' ? shownProof(context, evidence) : null,
    landed,
    resumesAt: ending.status === 'waiting' ? resumesAtOf(ending.gates) : undefined,
    notChecked: [
      ...notCheckedIn(ending),
      ...dropped,
      ...(isSuccess(ending) ? unreadNotes(context.project, context.spec.id) : []),
    ],
    waitsFor: ending.status === 'waiting' ? (ending.gates[0]?.needs ?? null) : null,
  };
}

/** Stores how a run ended. The result and the board change together or not at all. */
export async function settle(context: EngineContext, ending: Ending): Promise<RunResult> {
  const { project, spec, secrets } = context;
  const result = secrets.hideInOutput(await resultOf(context, ending));
  const { failure } = result;
  if (ending.status === 'verified' || (ending.status === 'checked' && !spec.check?.isQuick)) {
    // The losers of a race made nothing of this tree.
    const steps = project.history.steps(spec.id, project.history.find(spec.id, 'race.won')[0]?.lane);
    await writeReceipt(project.root, secrets.hideInOutput(receiptOfRun(ending, spec, { ...result, steps })));
  }
  // The journal has logged each broken step. A rejection is logged only now that it has ended the run.
  if (failure && isRejectionKind(failure.kind)) {
    const { phase, kind, message: error } = failure;
    appendDiagnostic(project.diagnosticsFile, { phase, kind, error, run_id: spec.id });
  }
  try {
    return project.database.transaction(() => {
      const fixTask = recordEnding(project, {
        spec,
        ending,
        branch: result.branch,
        hide: (text) => secrets.hide(text),
      });
      return finish(context, { ...result, fixTask }, ending.status === 'waiting' ? ending.gates : []);
    });
  } catch (error) {
    const first = failure ? `The ${failure.phase} phase failed with ${failure.kind}: ${failure.message}\n` : '';
    throw new EnvironmentError(`${first}The end of run ${spec.id} could not be stored. ${messageOf(error)}`);
  }
}

export async function settleCancelled(context: EngineContext, byPerson: boolean): Promise<RunResult> {
  const { project, spec } = context;
  const result = await publish(context, 'cancelled', latestWork(context));
  return project.database.transaction(() => {
    recordCancellation(project.board, spec, byPerson);
    return finish(context, result);
  });
}
