// A run's recorded events, in the shapes that the API gives them.

import type { StoredEvent } from '../../base/store/history.ts';
import { stepMessage } from '../../base/text/behaviour.ts';
import { type StepOutcome, workIn } from '../../core/engine.ts';
import { gapsOf } from '../../core/gaps.ts';
import type { Plan } from '../../core/schemas/facts.ts';
import type { Finding } from '../../core/schemas/finding.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { HiveEvent, TimedStep } from '../../core/schemas/timeline.ts';
import { hiveEventSchema } from '../../core/schemas/timeline.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { pathInRepository } from '../../services/attention/work.ts';

/** Without the values that steps hand each other, which can be large. */
export function publicEvent(event: StoredEvent): HiveEvent {
  return hiveEventSchema.parse(event.type === 'step.finished' ? { ...event, ...event.outcome } : event);
}

/** The latest plan, be it the planner's or the one that a person approved instead. */
export function planIn(events: StoredEvent[]): Plan | null {
  const plans = events.map((event) => {
    if (event.type === 'answer') return event.plan;
    const value = event.type === 'step.finished' && event.outcome.outcome === 'passed' && event.outcome.value;
    return value && 'plan' in value ? value.plan : undefined;
  });
  return plans.findLast(Boolean) ?? null;
}

function findingsIn(outcome: StepOutcome): Finding[] {
  if (outcome.outcome !== 'passed') return outcome.outcome === 'rejected' ? outcome.findings : [];
  if ('evidence' in outcome.value) return outcome.value.evidence.testChanges;
  return 'reviews' in outcome.value ? outcome.value.reviews.flatMap(({ findings }) => findings) : [];
}

function commitIn(outcome: StepOutcome): string | undefined {
  const work = workIn(outcome);
  return work && work.commit !== work.base ? work.commit : undefined;
}

export function baseOfCandidate(events: StoredEvent[], commit: string): string | undefined {
  const works = events.map((event) => (event.type === 'step.finished' ? workIn(event.outcome) : undefined));
  return works.findLast((work) => work?.commit === commit)?.base;
}

/** A key starts with its lane, its phase and the number of the visit. */
function placeOf(key: string): { lane: string; phase: string; visit: number } {
  const [lane = '', phase = '', visit = ''] = key.split('/');
  return { lane, phase, visit: Number.parseInt(visit, 10) };
}

function stepAfter(steps: TimedStep[], key: string, agent: string | null, startedAt: number): TimedStep {
  const { lane, phase, visit } = placeOf(key);
  const { revision = 0, commit = null } = steps.findLast((step) => step.lane === lane) ?? {};
  const round = steps.filter((step) => step.lane === lane && step.revision === revision);
  // A panel can outvote a member, so a rejection starts a revision only once a phase is visited again.
  const isRevision =
    round.some(({ state }) => state === 'rejected') &&
    round.some((step) => step.phase === phase && placeOf(step.key).visit < visit);
  const place = { key, lane, phase, revision: revision + Number(isRevision) };
  return { ...place, agent, state: 'running', startedAt, ms: null, findings: [], commit };
}

function ending(step: TimedStep, event: StoredEvent): Partial<TimedStep> {
  if (event.type === 'step.stopped') return { state: 'stopped', ms: event.ms, ...event.usage };
  if (event.type === 'answer' && step.state === 'waiting') {
    const state = event.decision === 'approve' ? 'passed' : 'rejected';
    return { state, ms: event.at - step.startedAt, message: event.note };
  }
  if (event.type !== 'step.finished') return {};
  const { outcome, ms, usage } = event;
  const message = stepMessage(outcome);
  const waits = outcome.outcome === 'failed' && (outcome.kind === 'blocked' || outcome.kind === 'budget');
  const commit = commitIn(outcome) ?? step.commit;
  const gaps = outcome.outcome === 'passed' && 'evidence' in outcome.value ? gapsOf(outcome.value.evidence) : undefined;
  return {
    state: waits ? 'stopped' : outcome.outcome,
    ms,
    message,
    findings: findingsIn(outcome),
    gaps,
    commit,
    ...usage,
  };
}

function stopAll(steps: TimedStep[], state: TimedStep['state']): void {
  for (const step of steps) if (step.state === state) step.state = 'stopped';
}

/** Every step in the order of its start. A wait for an approval is a step too. */
function timelineOf(events: StoredEvent[], { status }: RunResult): TimedStep[] {
  const steps: TimedStep[] = [];
  const find = (key: string): TimedStep | undefined => steps.findLast((step) => step.key === key);
  for (const event of events) {
    if (event.type === 'run.ended') stopAll(steps, 'running');
    if (event.type === 'step.started') {
      // A step outlives its run's owner if a worker has it, so only a new start shows that it was cut off.
      const earlier = steps.filter(({ key }) => key === event.key);
      stopAll(earlier, 'running');
      steps.push(stepAfter(steps, event.key, event.agent, event.at));
    }
    const gates = event.type === 'run.ended' ? event.gates : [];
    for (const { key } of gates.filter((gate) => gate.needs === 'approval' && !find(gate.key))) {
      steps.push({ ...stepAfter(steps, key, null, event.at), state: 'waiting' });
    }
    const step = 'key' in event && find(event.key);
    if (step) Object.assign(step, ending(step, event));
  }
  if (status !== 'running') stopAll(steps, 'running');
  if (status !== 'waiting') stopAll(steps, 'waiting');
  return steps;
}

export function timelineOfRun(project: Project, result: RunResult): TimedStep[] {
  const { check, given } = project.runs.spec(result.id);
  return timelineOf(project.history.ofRun(result.id), result).map((step) => ({
    ...step,
    // No step of a check makes a commit: they all judge the one that it was given.
    commit: check ? given.work.commit : step.commit,
    findings: step.findings.map(({ file, line, message }) => ({
      message,
      file: file && pathInRepository(project, file),
      line,
    })),
  }));
}
