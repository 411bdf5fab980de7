import { suggest } from '../../base/text/nearest.ts';
import { UsageError } from '../../core/errors.ts';
import type { Intent } from '../../core/intent.ts';
import { APPROVAL, type Lane, type Phase, rolePhase, sequence, TESTER, type Workflow } from '../../core/workflow.ts';
import type { Config, WorkflowSettings } from './schema.ts';
import type { Team } from './team.ts';

export const WORKFLOW_FOR: Record<Intent, string> = {
  coding: 'simpleChain',
  refactor: 'simpleChain',
  review: 'peerReview',
  planning: 'planExecuteReview',
  architecture: 'planExecuteReview',
  research: 'planExecuteReview',
};

function phaseFrom(settings: WorkflowSettings[number], team: Team): Phase {
  if (settings === 'tester') return TESTER;
  if (settings === 'approval') return APPROVAL;
  if (typeof settings === 'string') return rolePhase(settings, team[settings].agents);
  const { phase: name, run, prompt, role = 'reviewer', agent = team[role].agents } = settings;
  if (run) return { name, action: 'custom', agents: [], run };
  return { ...rolePhase(role, [...new Set([agent].flat())]), name, prompt };
}

function chain(team: Team, ...phases: WorkflowSettings): Phase[] {
  return phases.map((phase) => phaseFrom(phase, team));
}

const BUILT_IN: Record<string, (team: Team) => Phase[] | { lanes: Lane[] }> = {
  simpleChain: (team) => chain(team, 'executor', 'tester', 'reviewer'),
  planExecuteReview: (team) => chain(team, 'planner', 'executor', 'tester', 'reviewer'),
  peerReview: (team) => chain(team, 'executor', 'reviewer'),
  fanOutReview: (team) => [
    ...chain(team, 'executor', 'tester'),
    { ...rolePhase('reviewer', team.reviewer.parallel), panel: true },
  ],
  pipeline: (team) => [
    ...team.executor.parallel.map((agent) => rolePhase('executor', [agent])),
    ...chain(team, 'tester', 'reviewer'),
  ],
  race: (team) => ({
    lanes: team.executor.parallel.map((name) => ({
      name,
      phases: [rolePhase('executor', [name]), ...chain(team, 'tester', 'reviewer')],
    })),
  }),
  examined: (team) => chain(team, 'examiner', 'executor', 'tester', 'reviewer'),
};

export const BUILT_IN_WORKFLOWS = Object.keys(BUILT_IN);

export function workflowNames(config: Config): string[] {
  return [...BUILT_IN_WORKFLOWS, ...Object.keys(config.workflows)];
}

/** Where only a person may approve changed tests, that comes last, but before anything lands. */
export function withTestApproval(phases: Phase[], { testChanges }: Config): Phase[] {
  if (testChanges !== 'person') return phases;
  const landing = phases.findIndex(({ action }) => action === 'land');
  return phases.toSpliced(landing < 0 ? phases.length : landing, 0, { ...APPROVAL, forTestChanges: true });
}

export function resolveWorkflow(name: string, config: Config, team: Team): Workflow {
  const names = workflowNames(config);
  if (!names.includes(name)) throw new UsageError(`Unknown workflow "${name}". ${suggest(name, names)}`);
  const shape = BUILT_IN[name]?.(team) ?? chain(team, ...(config.workflows[name] ?? []));
  const { lanes } = Array.isArray(shape) ? sequence(name, shape) : shape;
  return { name, lanes: lanes.map((lane) => ({ ...lane, phases: withTestApproval(lane.phases, config) })) };
}
