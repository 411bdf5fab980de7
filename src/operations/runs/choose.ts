import { suggest } from '../../base/text/nearest.ts';
import { checkTaskText } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { Intent } from '../../core/intent.ts';
import { asksForAnswer, INTENTS, type IntentReading, readIntent } from '../../core/intent.ts';
import { APPROVAL, phasesOf, rolePhase, sequence, type Workflow } from '../../core/workflow.ts';
import { loadConfig } from '../../services/config/load.ts';
import type { Config } from '../../services/config/schema.ts';
import type { Team } from '../../services/config/team.ts';
import { type Picks, pickTeam } from '../../services/config/team.ts';
import { resolveWorkflow, WORKFLOW_FOR } from '../../services/config/workflows.ts';
import type { Attachment } from '../../services/workspace/attachments.ts';

export interface RunRequest extends Picks {
  task: string;
  workflow?: string;
  /** Demands a test that fails on the base and passes on the change. */
  prove?: boolean;
  /** Acts on changed lines that the tests do not hold. By default as hive.yaml says. */
  strict?: boolean;
  /** Plans first, and waits for a person to approve the plan. */
  plan?: boolean;
  /** Screenshots, logs and documents that every agent can read, by path or by content. They are never committed. */
  attach?: (string | Attachment)[];
  /** What kind of task it is, where the words should not decide. */
  intent?: Intent;
}

/** How a task would be run. Making it calls nobody and changes nothing. */
export interface Choice {
  config: Config;
  reading: IntentReading;
  workflow: Workflow;
  picks: Picks;
}

function readingOf({ task, intent }: RunRequest): IntentReading {
  if (intent === undefined) return readIntent(task);
  if (!INTENTS.includes(intent)) throw new UsageError(`Unknown intent "${intent}". ${suggest(intent, INTENTS)}`);
  return { intent, confidence: 1, keywords: [] };
}

/** Adds a planner if there is none, and a person's approval right after it. */
function withPlanApproval({ name, lanes }: Workflow, team: Team): Workflow {
  const [lane, ...others] = lanes;
  if (!lane || others.length > 0)
    throw new UsageError(`The lanes of ${name} cannot share a plan.`, { inTerminal: 'Leave out --plan.' });
  const hasPlanner = lane.phases.some(({ action }) => action === 'plan');
  const phases = hasPlanner ? lane.phases : [rolePhase('planner', team.planner.agents), ...lane.phases];
  const after = phases.findIndex(({ action }) => action === 'plan') + 1;
  return sequence(name, phases[after]?.action === 'approval' ? phases : phases.toSpliced(after, 0, APPROVAL));
}

function refuseUnusedOptions(workflow: Workflow, picks: Picks, { prove, strict }: RunRequest): void {
  const phases = phasesOf(workflow);
  for (const [role, agents] of Object.entries(picks)) {
    if (agents && !phases.some((phase) => phase.role === role)) {
      throw new UsageError(`${workflow.name} has no ${role}.`, { inTerminal: `Leave out --${role}.` });
    }
  }
  if ((prove || strict) && !phases.some(({ action }) => action === 'test')) {
    throw new UsageError(`${workflow.name} has no tester to demand tests.`, {
      inTerminal: `Leave out --${prove ? 'prove' : 'strict'}.`,
    });
  }
}

export function chooseWith(config: Config, request: RunRequest, supplied: string[] = []): Choice {
  const { task, planner, executor, reviewer, plan, prove, strict = config.strict } = request;
  checkTaskText(task);
  const read = readingOf(request);
  const name = request.workflow ?? (planner || plan ? 'planExecuteReview' : WORKFLOW_FOR[read.intent]);
  const picks = { planner, executor, reviewer };
  const team = pickTeam(config, picks, supplied);
  const resolved = resolveWorkflow(name, config, team);
  const workflow = plan ? withPlanApproval(resolved, team) : resolved;
  refuseUnusedOptions(workflow, picks, request);
  // What the user asked for outright outweighs what the words suggest.
  const needsCode = prove || phasesOf(workflow).some(({ action }) => action === 'examine');
  const forced = asksForAnswer(read.intent) ? needsCode && 'coding' : name === 'peerReview' && 'review';
  const reading = forced && !request.intent ? ({ intent: forced, confidence: 1, keywords: [] } as IntentReading) : read;
  return { config: { ...config, strict }, workflow, picks, reading };
}

export async function choose(root: string, request: RunRequest, supplied: string[] = []): Promise<Choice> {
  return chooseWith(await loadConfig(root, supplied), request, supplied);
}
