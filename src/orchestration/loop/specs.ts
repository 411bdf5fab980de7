// The runs that the loop starts.

import { clip } from '../../base/text/clip.ts';
import { titleOf } from '../../base/text/task.ts';
import { isPlanningPhase } from '../../core/fixes.ts';
import type { Work } from '../../core/schemas/facts.ts';
import { LAND, type Phase, type Role, rolePhase, sequence, TESTER } from '../../core/workflow.ts';
import { ciLogsOf } from '../../services/board/ci-logs.ts';
import { Memory } from '../../services/board/memory.ts';
import { planningSoFar } from '../../services/board/planning.ts';
import type { Fix, Task } from '../../services/board/task.ts';
import type { LoopSpec } from '../../services/config/run-spec.ts';
import { newRunId, type RunSpec } from '../../services/config/run-spec.ts';
import type { Config } from '../../services/config/schema.ts';
import { Secrets } from '../../services/config/secrets.ts';
import type { Team } from '../../services/config/team.ts';
import { resolveWorkflow, withTestApproval } from '../../services/config/workflows.ts';
import type { MergeQueue } from '../merge-queue/queue.ts';
import type { Project } from '../project/project.ts';
import { accountOfOthers } from './accounts.ts';

export interface LoopContext {
  project: Project;
  config: Config;
  team: Team;
  mergeQueue: MergeQueue;
  into: string;
  /** Work becomes pull requests into that branch instead of landing on it. */
  pr: boolean;
}

const MEND_PHASE = `A phase of Hive's own pipeline failed on this repository. Mend the cause, if it lies in the \
repository; Hive then runs that phase again. If nothing here caused it, say that nothing needs doing.`;
const FINISH_WORK = 'An earlier try at the following task failed. Do the whole task, and avoid that failure.';

function phaseOf(role: Role, { team }: LoopContext): Phase {
  return rolePhase(role, team[role].agents);
}

function specOf(
  { project, config, into }: LoopContext,
  work: Work,
  name: string,
  phases: Phase[],
  task: string,
): LoopSpec {
  return {
    id: newRunId(project.runs),
    title: titleOf(new Secrets(project.root, config).hideIn(task)),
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
export function planningSpec(context: LoopContext, work: Work, goal: string, account: string): LoopSpec {
  const soFar = planningSoFar(context.project);
  const roles: Role[] = ['pm', 'scout', 'architect'];
  const phases = roles
    .slice(Number(Boolean(soFar.milestone)) + Number(Boolean(soFar.report)))
    .map((role) => phaseOf(role, context));
  const spec = specOf(context, work, 'planning', phases, goal);
  const briefing = { ...spec.briefing, account };
  return { ...spec, originalTask: goal, intent: 'planning', given: { ...spec.given, ...soFar }, briefing };
}

export function reflectionSpec(context: LoopContext, work: Work, account: string): LoopSpec {
  const spec = specOf(context, work, 'reflection', [phaseOf('reflector', context)], 'Learn from the last cycle');
  return { ...spec, intent: 'review', briefing: { ...spec.briefing, account } };
}

function textOf({ project }: LoopContext, { id, title, body }: Task): string {
  const comments = project.board
    .comments(id)
    .slice(-10)
    .map(({ author, body: text }) => `Comment by ${author}: ${clip(text, 8000)}`);
  return [title, body, ...comments].filter(Boolean).join('\n\n');
}

/** `checks` come before the critic, and approvals after it. */
function buildingPhases(context: LoopContext, checks: Phase[] = [TESTER]): Phase[] {
  const approvals = checks.filter(({ action }) => action === 'approval');
  const others = checks.filter(({ action }) => action !== 'approval');
  return withTestApproval(
    [phaseOf('builder', context), ...others, phaseOf('critic', context), ...approvals, ...(context.pr ? [] : [LAND])],
    context.config,
  );
}

/** The phases of a failed run as the configuration has them now, so that a fix made there counts. */
function phasesNow({ config, team }: LoopContext, { workflow }: RunSpec): Phase[] {
  const current = config.workflows[workflow.name] ? resolveWorkflow(workflow.name, config, team) : workflow;
  return (current.lanes[0]?.phases ?? []).map((phase) => {
    const isGone = phase.agents.some((agent) => !config.agents[agent]);
    return phase.role && (phase.name === phase.role || isGone) ? { ...phase, agents: team[phase.role].agents } : phase;
  });
}

/** Whether a fix must pass this phase of the failed run: the user's own phases do, and so does a reviewer that failed. */
function isGate({ name, action, prompt, agents, forTestChanges }: Phase, fix: Fix, { team }: LoopContext): boolean {
  if (action !== 'review') return action === 'custom' || (action === 'approval' && !forTestChanges);
  return prompt !== undefined || (name === fix.phase && agents.join() !== team.critic.agents.join());
}

/** A fix must pass the phase that failed. A failed planning phase is run again after the fix has been built. */
function fixSpec(context: LoopContext, work: Work, task: Task, fix: Fix): LoopSpec {
  const failed = context.project.runs.spec(fix.run);
  const phases = phasesNow(context, failed);
  const phase = phases.find(({ name }) => name === fix.phase);
  if (phase && isPlanningPhase(phase)) {
    const proof = [...buildingPhases(context, [{ ...TESTER, forChangesOnly: true }]), phase];
    const spec = specOf(context, work, 'fix', proof, `${textOf(context, task)}\n\n${MEND_PHASE}`);
    return {
      ...spec,
      subject: `Mend what broke the ${fix.phase} phase`,
      originalTask: failed.originalTask ?? failed.task,
      given: { ...spec.given, ...fix.input },
      briefing: { ...failed.briefing, ...spec.briefing },
    };
  }
  const checks = [TESTER, ...phases.filter((other) => isGate(other, fix, context))];
  // The task that it came from may have been edited or commented on since it failed.
  const origin = fix.origin === undefined ? undefined : context.project.board.get(fix.origin);
  const text = [textOf(context, task), FINISH_WORK, origin ? textOf(context, origin) : failed.task].join('\n\n');
  const spec = specOf(context, work, 'fix', buildingPhases(context, checks), text);
  return {
    ...spec,
    subject: origin ? titleOf(origin.title) : failed.title,
    intent: failed.intent,
    prove: failed.prove,
    config: { ...spec.config, strict: spec.config.strict || failed.config.strict },
  };
}

export function taskSpec(context: LoopContext, work: Work, task: Task): LoopSpec {
  const spec = task.fix
    ? fixSpec(context, work, task, task.fix)
    : specOf(context, work, 'task', buildingPhases(context), textOf(context, task));
  const ciLogs = [task.id, task.fix?.origin].flatMap((id) => (id ? ciLogsOf(context.project.state, id) : []));
  const briefing = { ...spec.briefing, beside: accountOfOthers(context.project, task), ciLogs };
  return { ...spec, briefing, loop: { into: context.into, task: task.id } };
}
