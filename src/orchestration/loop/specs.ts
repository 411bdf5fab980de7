// The runs that the loop starts.

import { clip } from '../../base/text/clip.ts';
import { titleOf } from '../../base/text/task.ts';
import type { Work } from '../../core/facts.ts';
import { onlyThinks } from '../../core/fixes.ts';
import { LAND, type Phase, type Role, rolePhase, sequence, TESTER } from '../../core/workflow.ts';
import type { Fix, Task } from '../../services/board/task.ts';
import { newRunId, type RunSpec } from '../../services/config/run-spec.ts';
import type { Config } from '../../services/config/schema.ts';
import { Secrets } from '../../services/config/secrets.ts';
import type { Team } from '../../services/config/team.ts';
import { resolveWorkflow, withTestApproval } from '../../services/config/workflows.ts';
import { Memory } from '../../services/planning/memory.ts';
import { planningSoFar } from '../../services/planning/state.ts';
import type { Project } from '../project.ts';

export interface Setting {
  project: Project;
  config: Config;
  team: Team;
  into: string;
  /** Work becomes pull requests into that branch instead of landing on it. */
  pr: boolean;
}

const MEND_PHASE = `A phase of Hive's own pipeline failed on this repository. Mend the cause, if it lies in the \
repository; Hive then runs that phase again. If nothing here caused it, say that nothing needs doing.`;
const FINISH_WORK = 'An earlier try at the following task failed. Do the whole task, and avoid that failure.';

function phaseOf(role: Role, { team }: Setting): Phase {
  return rolePhase(role, team[role].agents);
}

function specOf({ project, config, into }: Setting, work: Work, name: string, phases: Phase[], task: string): RunSpec {
  return {
    id: newRunId(project.runs),
    title: titleOf(new Secrets(project.root, config).hide(task)),
    task,
    intent: 'coding',
    workflow: sequence(name, phases),
    given: { work, rejections: [] },
    prove: false,
    config,
    briefing: { lessons: new Memory(project.database).recall(task) },
    loop: { into },
  };
}

/** Only the planning phases that the present milestone still needs. */
export function planningSpec(setting: Setting, work: Work, goal: string, account: string): RunSpec {
  const soFar = planningSoFar(setting.project);
  const roles: Role[] = ['pm', 'scout', 'architect'];
  const phases = roles
    .slice(Number(Boolean(soFar.milestone)) + Number(Boolean(soFar.report)))
    .map((role) => phaseOf(role, setting));
  const spec = specOf(setting, work, 'planning', phases, goal);
  const briefing = { lessons: spec.briefing?.lessons ?? [], account };
  return { ...spec, originalTask: goal, intent: 'planning', given: { ...spec.given, ...soFar }, briefing };
}

export function reflectionSpec(setting: Setting, work: Work, account: string): RunSpec {
  const spec = specOf(setting, work, 'reflection', [phaseOf('reflector', setting)], 'Learn from the last cycle');
  return { ...spec, intent: 'review', briefing: { lessons: spec.briefing?.lessons ?? [], account } };
}

function textOf({ project }: Setting, { id, title, body }: Task): string {
  const comments = project.board
    .comments(id)
    .slice(-10)
    .map(({ author, body: text }) => `Comment by ${author}: ${clip(text, 8000)}`);
  return [title, body, ...comments].filter(Boolean).join('\n\n');
}

/** `checks` come before the critic, and approvals after it. */
function buildingPhases(setting: Setting, checks: Phase[] = [TESTER]): Phase[] {
  const approvals = checks.filter(({ action }) => action === 'approval');
  const others = checks.filter(({ action }) => action !== 'approval');
  return withTestApproval(
    [phaseOf('builder', setting), ...others, phaseOf('critic', setting), ...approvals, ...(setting.pr ? [] : [LAND])],
    setting.config,
  );
}

/** The phases of a failed run as the configuration has them now, so that a fix made there counts. */
function phasesNow({ config, team }: Setting, { workflow }: RunSpec): Phase[] {
  const current = config.workflows[workflow.name] ? resolveWorkflow(workflow.name, config, team) : workflow;
  return (current.lanes[0]?.phases ?? []).map((phase) => {
    const isGone = phase.agents.some((agent) => !config.agents[agent]);
    return phase.role && (phase.name === phase.role || isGone) ? { ...phase, agents: team[phase.role].agents } : phase;
  });
}

/** The fix does the failed run's work, so it must pass the user's own gates, and the reviewer that failed. */
function isGate({ name, action, prompt, agents, forTestChanges }: Phase, fix: Fix, { team }: Setting): boolean {
  if (action !== 'review') return action === 'custom' || (action === 'approval' && !forTestChanges);
  return prompt !== undefined || (name === fix.phase && agents.join() !== team.critic.agents.join());
}

/** A fix is proved on the phase that failed: within the building, or for a thinking phase after it. */
function fixSpec(setting: Setting, work: Work, task: Task, fix: Fix): RunSpec {
  const failed = setting.project.runs.spec(fix.run);
  const phases = phasesNow(setting, failed);
  const phase = phases.find(({ name }) => name === fix.phase);
  if (phase && onlyThinks(phase)) {
    const proof = [...buildingPhases(setting, [{ ...TESTER, forChangesOnly: true }]), phase];
    const spec = specOf(setting, work, 'fix', proof, `${textOf(setting, task)}\n\n${MEND_PHASE}`);
    return {
      ...spec,
      subject: `Mend what broke the ${fix.phase} phase`,
      originalTask: failed.originalTask ?? failed.task,
      given: { ...spec.given, ...fix.input },
      briefing: { ...failed.briefing, lessons: spec.briefing?.lessons ?? [] },
    };
  }
  const checks = [TESTER, ...phases.filter((other) => isGate(other, fix, setting))];
  const text = [textOf(setting, task), FINISH_WORK, failed.task].join('\n\n');
  const spec = specOf(setting, work, 'fix', buildingPhases(setting, checks), text);
  return { ...spec, subject: failed.title, intent: failed.intent, prove: failed.prove };
}

export function taskSpec(setting: Setting, work: Work, task: Task): RunSpec {
  const spec = task.fix
    ? fixSpec(setting, work, task, task.fix)
    : specOf(setting, work, 'task', buildingPhases(setting), textOf(setting, task));
  return { ...spec, loop: { into: setting.into, task: task.id } };
}
