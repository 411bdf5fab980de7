import { awaitsPlanApproval } from '../../core/approvals.ts';
import type { Gate } from '../../core/ending.ts';
import { workIn } from '../../core/engine.ts';
import { laneOf } from '../../core/events.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { TimedStep, Wait } from '../../core/schemas/timeline.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { candidateAt, openGates, questionAt, stepAt } from '../../orchestration/runs/gates.ts';

/** The interpreter gives up at the limit, and also when the same tree is rejected twice in a row. */
function revisionsLeft({ runs, history }: Project, id: string, steps: TimedStep[]): number {
  const { revision = 0, phase, commit } = steps.at(-1) ?? {};
  const outcomes = history.find(id, 'step.finished').map(({ outcome }) => outcome);
  const works = outcomes.flatMap((outcome) => workIn(outcome) ?? []);
  const treeOf = (one?: string | null): string | undefined => works.find((work) => work.commit === one)?.tree;
  const previous = steps.findLast(({ state }) => state === 'rejected');
  if (commit && previous?.phase === phase && treeOf(previous?.commit) === treeOf(commit)) return 0;
  const lostRaces = outcomes.filter((outcome) => 'lostRace' in outcome && outcome.lostRace).length;
  return Math.max(0, runs.spec(id).config.limits.revisions - revision + lostRaces);
}

function approvalAt(project: Project, result: RunResult, gate: Gate, timeline: TimedStep[]): Wait {
  const lane = laneOf(gate.key);
  const tested = project.history
    .find(result.id, 'step.finished')
    .filter(({ key }) => laneOf(key) === lane)
    .flatMap(({ key, outcome }) => (outcome.outcome === 'passed' && 'evidence' in outcome.value ? key : []));
  const steps = timeline.filter((step) => step.lane === lane);
  const commit = candidateAt(project, result, gate);
  return {
    gate: gate.key,
    needs: awaitsPlanApproval({ ...result, waitsFor: 'approval' }) ? 'plan' : 'change',
    lane,
    agent: null,
    commit,
    testChanges: steps.findLast((step) => step.commit === commit && tested.includes(step.key))?.findings ?? [],
    revisionsLeft: revisionsLeft(project, result.id, steps),
  };
}

function stopAt(project: Project, result: RunResult, gate: Gate): Wait {
  const { agent = null, outcome } = stepAt(project, result.id, gate) ?? {};
  return {
    gate: gate.key,
    needs: questionAt(project, result.id, gate) ? 'answer' : 'resume',
    lane: laneOf(gate.key),
    agent,
    message: outcome?.outcome === 'failed' ? outcome.message : undefined,
    commit: candidateAt(project, result, gate),
    testChanges: [],
  };
}

/** All that a waiting run needs, of which its result names only the first. */
export function waitsOf(project: Project, result: RunResult, timeline: TimedStep[]): Wait[] {
  const gates = result.status === 'waiting' ? openGates(project, result.id) : [];
  return gates.map((gate) =>
    gate.needs === 'approval' ? approvalAt(project, result, gate, timeline) : stopAt(project, result, gate),
  );
}
