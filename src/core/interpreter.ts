import { type Assignment, type Attempted, attempt } from './attempt.ts';
import { type Ending, isSuccess, type Success } from './ending.ts';
import type { Engine, Setback } from './engine.ts';
import { whyUnverified } from './evidence.ts';
import type { Facts } from './facts.ts';
import { inspectionsIn } from './inspections.ts';
import { passed, rejected } from './outcome.ts';
import { runPanel } from './panel.ts';
import { Progress } from './progress.ts';
import { attemptReview } from './review.ts';
import { Revisions } from './revisions.ts';
import type { Action } from './schemas/facts.ts';
import { allOnceSettled } from './settled.ts';
import type { Lane, Phase, Workflow } from './workflow.ts';

export interface Rules {
  revisions: number;
  retries: number;
}

/** Runs a workflow to its ending. Given the same recorded steps, it always takes the same way. */
export async function interpret(engine: Engine, workflow: Workflow, given: Facts, rules: Rules): Promise<Ending> {
  const entrants = workflow.lanes.map((lane) => [lane.name, (own: Engine) => follow(own, lane, given, rules)] as const);
  const endings = await engine.race(Object.fromEntries(entrants), ({ status }) => status === 'verified');
  const waits = endings.filter((ending) => ending.status === 'waiting');
  const best =
    endings.find(isSuccess) ??
    endings.find(({ status }) => status === 'unverified') ??
    (waits[0] && { ...waits[0], gates: waits.flatMap(({ gates }) => gates) }) ??
    endings.find(({ facts }) => facts.work.offer === 'change') ??
    endings[0];
  if (!best) throw new Error(`The workflow ${workflow.name} has no lane`);
  return best;
}

type Halt = Setback | Extract<Attempted, { outcome: 'waiting' }>;

async function follow(engine: Engine, lane: Lane, given: Facts, rules: Rules): Promise<Ending> {
  const progress = new Progress(lane.phases, given);
  const visits = new Map<string, number>();
  const revisions = new Revisions(rules.revisions);

  async function visit(phase: Phase): Promise<[Phase, Attempted]> {
    const count = (visits.get(phase.name) ?? 0) + 1;
    visits.set(phase.name, count);
    return [phase, await perform(engine, lane, phase, `${lane.name}/${phase.name}/${count}`, progress.facts(), rules)];
  }

  /** Returns the result if it ends the lane. */
  function absorb(phase: Phase, result: Attempted): Halt | undefined {
    progress.remember(inspectionsIn(result));
    if (result.outcome === 'passed') return void progress.pass(phase, result.value, result.notes);
    if ('resume' in result) return void progress.interrupt(result.work, result.notes);
    if (result.outcome !== 'rejected') return result;
    progress.work = result.work ?? progress.work;
    const { kind, message, code, findings } = result;
    const canRevise = progress.sendBack(phase, { phase: phase.name, kind, message, ...(code && { code }), findings });
    return canRevise && revisions.allowAnother(phase, result, progress.work) ? undefined : result;
  }

  for (let phase = progress.next(); phase; phase = progress.next()) {
    const builder = progress.builderBeside(phase);
    const results = builder ? await allOnceSettled([phase, builder].map(visit)) : [await visit(phase)];
    const halts = results.flatMap(([own, result]) => {
      const halt = absorb(own, result);
      return halt ? [{ phase: own, halt }] : [];
    });
    const first = halts.find(({ halt }) => halt.outcome !== 'waiting') ?? halts.at(-1);
    if (!first) continue;
    const ending = stop(first.phase, first.halt, progress.facts());
    if (ending.status !== 'waiting') return ending;
    return { ...ending, gates: halts.toReversed().flatMap(({ halt }) => ('gates' in halt ? halt.gates : [])) };
  }
  return conclude(lane, progress.facts());
}

async function perform(
  engine: Engine,
  lane: Lane,
  phase: Phase,
  key: string,
  facts: Facts,
  { retries }: Rules,
): Promise<Attempted> {
  const { action } = phase;
  if (action === 'approval') return seekApproval(engine, phase, key, facts);
  const soFar = action === 'land' ? conclude(lane, facts) : undefined;
  const success = soFar && isSuccess(soFar) ? soFar : undefined;
  const assignment = { key, phase: { ...phase, action }, seat: lane.name, facts, success };
  if (action === 'examine') return examineApart(engine, assignment, retries);
  if (phase.panel) return runPanel(engine, assignment, retries);
  return (action === 'review' ? attemptReview : attempt)(engine, assignment, retries);
}

/** An examiner has a checkout of its own, and its setback must not replace the builder's work. */
async function examineApart(engine: Engine, assignment: Assignment, retries: number): Promise<Attempted> {
  const result = await attempt(engine, { ...assignment, seat: `${assignment.seat}+examiner` }, retries);
  return result.outcome === 'passed' ? result : { ...result, work: undefined };
}

async function seekApproval(engine: Engine, phase: Phase, key: string, facts: Facts): Promise<Attempted> {
  const answer = await engine.answer(key);
  if (answer?.decision === 'approve')
    return { ...passed(answer.plan ? { plan: answer.plan } : {}), notes: answer.notes };
  if (answer?.decision === 'reject') {
    const note = answer.note ?? 'No reason was given.';
    return rejected(phase.forTestChanges ? 'tampering' : 'rejected', `A person said no: ${note}`, [{ message: note }]);
  }
  return {
    outcome: 'waiting',
    kind: 'blocked',
    message: questionOf(phase, facts),
    gates: [{ key, needs: 'approval' }],
  };
}

function questionOf({ forTestChanges }: Phase, { evidence, plan, work }: Facts): string {
  const files = evidence?.testChanges.map(({ file }) => file).join(', ');
  if (forTestChanges) return `A person must approve the changes to ${files}.`;
  return plan && work.offer === 'draft' ? 'A person must approve the plan.' : 'A person must approve.';
}

function stop(phase: Phase, result: Halt, known: Facts): Ending {
  const { kind, message, code } = result;
  const needsApproval = result.outcome === 'rejected' && result.needsApproval;
  const failure = { phase: phase.name, kind, message, ...(code && { code }), ...(needsApproval && { needsApproval }) };
  // After a failure, keep the last finished commit. Keep the broken step's draft only if there is none.
  const keepsDraft = result.outcome === 'waiting' || known.work.commit === known.work.base;
  const facts = { ...known, work: (keepsDraft && result.work) || known.work };
  if (result.outcome === 'waiting') return { status: 'waiting', facts, failure, gates: result.gates };
  if (result.outcome === 'failed') return { status: 'failed', facts, failure, findings: [] };
  return { status: 'failed', facts, failure, findings: result.findings, baseIsRed: result.baseIsRed };
}

/** The one place that makes a `Success`. The facts come only from passes that still hold for the present work. */
function conclude(lane: Lane, facts: Facts): Ending {
  const succeed = (status: Success['status']): Success => ({ status, facts }) as Success;
  const unverified = (reason: string): Ending => ({ status: 'unverified', facts, reason });
  const { work, evidence, reviews } = facts;
  const has = (wanted: Action): boolean => lane.phases.some(({ action }) => action === wanted);
  if (!has('build') && !has('test')) return succeed('completed');
  const unproven = evidence ? whyUnverified(evidence) : 'The workflow has no tester.';
  if (!has('build') && !has('review')) return unproven ? unverified(unproven) : succeed('checked');
  if (!reviews?.length) return unverified('The workflow has no reviewer.');
  if (work.offer === 'answer') return succeed('answered');
  if (work.offer === 'unchanged' && lane.phases.some((phase) => phase.forChangesOnly)) return succeed('completed');
  if (unproven) return unverified(unproven);
  return succeed(work.offer === 'change' ? 'verified' : 'unchanged');
}
