// The runs that the loop starts.
import type { Fix, Task } from '../board/task.ts';
import type { Config } from '../config/schema.ts';
import { Secrets } from '../config/secrets.ts';
import type { Team } from '../config/team.ts';
import { resolveWorkflow, withTestApproval } from '../config/workflows.ts';
import type { Work } from '../core/facts.ts';
import { onlyThinks } from '../core/fixes.ts';
import { LAND, type Phase, phasesOf, type Role, rolePhase, sequence, TESTER, type Workflow } from '../core/workflow.ts';
import type { Project } from '../project.ts';
import { newRunId, type RunSpec } from '../runs/spec.ts';
import { clip } from '../text/clip.ts';
import { titleOf } from '../text/task.ts';
import { Memory } from './memory.ts';
import { planningSoFar } from './planning-state.ts';

export interface Setting {
  project: Project;
  config: Config;
  team: Team;
  into: string;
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

function buildingPhases(setting: Setting, extraCheck: Phase[] = []): Phase[] {
  const phases = [phaseOf('builder', setting), TESTER, ...extraCheck, phaseOf('critic', setting), LAND];
  return withTestApproval(phases, setting.config);
}

/** The phase that failed, as the configuration has it now, so that a fix made there counts. */
function failedPhase({ config, team }: Setting, failed: RunSpec, name: string): Phase | undefined {
  const current = config.workflows[failed.workflow.name]
    ? resolveWorkflow(failed.workflow.name, config, team)
    : undefined;
  const named = (workflow: Workflow): Phase | undefined => phasesOf(workflow).find((phase) => phase.name === name);
  const phase = (current && named(current)) ?? named(failed.workflow);
  const isGone = phase?.agents.some((agent) => !config.agents[agent]);
  return phase?.role && (phase.name === phase.role || isGone) ? { ...phase, agents: team[phase.role].agents } : phase;
}

/** A fix is proved on the phase that failed: within the building, or for a thinking phase after it. */
function fixSpec(setting: Setting, work: Work, task: Task, fix: Fix): RunSpec {
  const failed = setting.project.runs.spec(fix.run);
  const phase = failedPhase(setting, failed, fix.phase);
  if (phase && onlyThinks(phase)) {
    const spec = specOf(
      setting,
      work,
      'fix',
      [...buildingPhases(setting), phase],
      `${textOf(setting, task)}\n\n${MEND_PHASE}`,
    );
    const briefing = { ...failed.briefing, lessons: spec.briefing?.lessons ?? [] };
    const subject = `Mend what broke the ${fix.phase} phase`;
    return {
      ...spec,
      subject,
      originalTask: failed.originalTask ?? failed.task,
      given: { ...spec.given, ...fix.input },
      briefing,
    };
  }
  const isUsersOwn = phase?.run !== undefined || (phase?.prompt !== undefined && phase.action === 'review');
  const text = [textOf(setting, task), FINISH_WORK, failed.task].join('\n\n');
  const spec = specOf(setting, work, 'fix', buildingPhases(setting, isUsersOwn ? [phase] : []), text);
  return { ...spec, subject: failed.title, prove: failed.prove };
}

export function taskSpec(setting: Setting, work: Work, task: Task): RunSpec {
  const spec = task.fix
    ? fixSpec(setting, work, task, task.fix)
    : specOf(setting, work, 'task', buildingPhases(setting), textOf(setting, task));
  return { ...spec, loop: { into: setting.into, task: task.id } };
}
