import { UsageError } from '../../core/errors.ts';
import { passed } from '../../core/outcome.ts';
import type { Work } from '../../core/schemas/facts.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import type { Project } from '../../orchestration/project/project.ts';
import { openStepContext } from '../../orchestration/project/step-context.ts';
import { startRun } from '../../orchestration/runs/start.ts';
import type { Agent } from '../../services/agents/agent.ts';
import { programOf } from '../../services/agents/settings.ts';
import { loadSettings } from '../../services/config/load.ts';
import { requireAgent } from '../../services/config/team.ts';
import { requireTrust } from '../../services/config/trust.ts';
import { AgentCheckouts } from '../../services/workspace/agent-checkouts.ts';
import { commitDraft, keepWork } from '../../services/workspace/repository.ts';
import { describeLeftOut } from '../../steps/collect.ts';
import { Step } from '../../steps/step.ts';
import { cancelRun } from './cancel.ts';
import type { FinishedRun } from './finish.ts';
import { finishRun } from './finish.ts';
import { followUpSpec } from './follow-up.ts';
import { workToFollowUp } from './follow-up-work.ts';
import { hasEnded } from './resume.ts';

/** The name under which the user's own edits appear as a step. */
const PERSON = 'by-hand';
const REQUEST = 'I changed the files by hand.';

/** The files are in the checkout already, so this agent only declares them finished. */
const person: Agent = {
  call: async () =>
    passed({ text: JSON.stringify({ status: 'unchanged', reason: 'The user edited the work by hand.' }) }),
};

/** The command and the variables that start an agent's own interactive program. */
export async function interactiveProgramOf(
  { root }: Project,
  name: string,
): Promise<{ command: string; env?: Record<string, string> }> {
  const { agents } = await loadSettings(root);
  requireAgent(name, Object.keys(agents), '--agent');
  const settings = agents[name];
  if (!settings || settings.type === 'api' || 'command' in settings) {
    throw new UsageError(`--agent: ${name} has no interactive program. Leave the option out to get a shell.`);
  }
  await requireTrust(root, { agents }, { agents: [name] });
  return { command: programOf(settings), env: settings.env };
}

/** Lends a prepared checkout of a run's work to `edit`. Returns the work if that changed it. */
export async function editByHand(
  project: Project,
  run: RunResult,
  edit: (directory: string) => void,
  { signal = new AbortController().signal, onEvent }: Controls,
): Promise<Work | undefined> {
  if (run.status === 'running') throw new UsageError(`Run ${run.id} is running. First: hive pause ${run.id}`);
  const { isApplied: _, ...work } = await workToFollowUp(project, run);
  const context = openStepContext(project, run.id, await loadSettings(project.root), onEvent);
  const checkouts = new AgentCheckouts(context.pool, run.id);
  const step = new Step(context, PERSON, 'executor', signal);
  try {
    const checkout = await checkouts.enter('main', work, step.prepare.bind(step));
    // If Hive dies or the snapshot fails, the edits are kept like those of an interrupted agent.
    checkout.startEditing(work);
    edit(checkout.directory);
    checkout.reattach();
    const tree = await checkout.snapshot();
    for (const text of describeLeftOut(checkout))
      context.emit({ type: 'notice', text: `${text} Until the next run, it is in ${checkout.directory}.` });
    if (tree === work.tree) return undefined;
    const commit = await commitDraft(project.root, tree, work.base, 'edits by hand');
    await keepWork(project.root, run.id, commit);
    checkout.stopEditing();
    return { ...work, tree, commit };
  } finally {
    step.close();
    for (const text of await checkouts.giveBack()) context.emit({ type: 'notice', text });
  }
}

/** Judges edits by hand in a follow-up, like an executor's. It takes the place of a run that had not ended. */
export async function judgeEdits(
  project: Project,
  run: RunResult,
  work: Work,
  controls: Controls,
): Promise<FinishedRun> {
  const earlier = hasEnded(run) ? run : await cancelRun(project, run.id);
  const options = { ...controls, agents: { [PERSON]: person } };
  const spec = await followUpSpec(project, earlier, {
    agents: options.agents,
    text: REQUEST,
    intent: 'coding',
    executor: [PERSON],
  });
  const lanes = spec.workflow.lanes.map(({ name, phases }) => ({
    name,
    phases: phases.slice(phases.findIndex(({ action }) => action === 'build')),
  }));
  const started = startRun(
    project,
    {
      ...spec,
      workflow: { ...spec.workflow, lanes },
      given: { work, rejections: [] },
      // The person has left the shell, so rejected work cannot go back to them.
      config: { ...spec.config, limits: { ...spec.config.limits, revisions: 0 } },
      subject: project.runs.spec(run.id).subject ?? run.title,
      picks: project.runs.spec(run.id).picks,
    },
    options,
  );
  return finishRun(project, await started, options);
}
