import { checkTaskText, titleOf } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import { asksForAnswer, type IntentReading, readIntent } from '../../core/intent.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import { phasesOf, type Workflow } from '../../core/workflow.ts';
import { loadConfig } from '../../services/config/load.ts';
import { newRunId, type PullPlan, type RunSpec } from '../../services/config/run-spec.ts';
import type { Config } from '../../services/config/schema.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { type Picks, pickTeam } from '../../services/config/team.ts';
import { resolveWorkflow, WORKFLOW_FOR } from '../../services/config/workflows.ts';
import { hasUncommittedChanges, workAtHead } from '../../services/workspace/repository.ts';
import { withDriver } from '../engines/driver.ts';
import type { Controls } from '../engines/run-context.ts';
import type { Project } from '../project/project.ts';
import { execute } from './execute.ts';

export interface RunRequest extends Picks {
  task: string;
  workflow?: string;
  /** Demands a test that fails on the base and passes on the change. */
  prove?: boolean;
}

/** How a task would be run. Making it calls nobody and changes nothing. */
export interface Choice {
  request: RunRequest;
  config: Config;
  reading: IntentReading;
  workflow: Workflow;
  pull?: PullPlan;
}

export async function choose(root: string, request: RunRequest, supplied: string[] = []): Promise<Choice> {
  const { task, planner, executor, reviewer } = request;
  checkTaskText(task);
  const config = await loadConfig(root, supplied);
  const read = readIntent(task);
  const name = request.workflow ?? (planner ? 'planExecuteReview' : WORKFLOW_FOR[read.intent]);
  const picks = { planner, executor, reviewer };
  const workflow = resolveWorkflow(name, config, pickTeam(config, picks, supplied));
  const phases = phasesOf(workflow);
  for (const [role, agents] of Object.entries(picks)) {
    if (agents && !phases.some((phase) => phase.role === role))
      throw new UsageError(`--${role}: ${name} has no ${role}.`);
  }
  if (request.prove && !phases.some(({ action }) => action === 'test')) {
    throw new UsageError(`--prove: ${name} has no tester.`);
  }
  // What the user asked for outright outweighs what the words suggest.
  const forced =
    (name === 'peerReview' && !asksForAnswer(read.intent) && 'review') ||
    (request.prove && asksForAnswer(read.intent) && 'coding');
  return { request, config, workflow, reading: forced ? { intent: forced, confidence: 1, keywords: [] } : read };
}

export async function startRun(project: Project, choice: Choice, controls: Controls): Promise<RunResult> {
  const { request, config, reading, workflow } = choice;
  const [work, isDirty] = await Promise.all([workAtHead(project.root), hasUncommittedChanges(project.root)]);
  const { task } = request;
  const spec: RunSpec = {
    id: newRunId(project.runs),
    title: titleOf(new Secrets(project.root, config).hideIn(task)),
    task,
    intent: reading.intent,
    workflow,
    given: { work, rejections: [] },
    prove: request.prove ?? false,
    config,
    pull: choice.pull,
  };
  const notices = isDirty ? ['Your uncommitted changes are left out: the run starts from HEAD.'] : [];
  return withDriver(project, config, (driver) => {
    project.runs.create(spec);
    return execute(driver, project, spec, controls, notices);
  });
}
