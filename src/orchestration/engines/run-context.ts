import { clip } from '../../base/text/clip.ts';
import type { Ending } from '../../core/ending.ts';
import { messageOf } from '../../core/errors.ts';
import type { Listener } from '../../core/events.ts';
import { asksForAnswer } from '../../core/intent.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { Agent } from '../../services/agents/agent.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { redOn } from '../../services/proof/prove.ts';
import { AgentCheckouts } from '../../services/workspace/agent-checkouts.ts';
import type { RunContext } from '../../steps/context.ts';
import { Step } from '../../steps/step.ts';
import { MergeQueue } from '../merge-queue/queue.ts';
import type { Project } from '../project/project.ts';
import { openStepContext } from '../project/step-context.ts';

export interface Controls {
  /** Cancels the run. */
  signal?: AbortSignal;
  onEvent?: Listener;
  /** Agents of one's own, by the names that roles can use. */
  agents?: Record<string, Agent>;
}

/** What a run needs beyond the controls that a program outside Hive can give. */
export interface RunOptions extends Controls {
  /** The loop's runs share one, so that they land in batches. */
  mergeQueue?: MergeQueue;
}

/** A run's context as the engines have it, with the store. */
export interface EngineContext extends RunContext {
  project: Project;
  /** Ends the background work and gives the checkouts back. */
  close(): Promise<void>;
}

/** Runs the checks on the base, so that the tester finds their result in the cache, and warns if they are red. */
async function survey(context: RunContext, signal: AbortSignal): Promise<void> {
  const { spec, emit } = context;
  if (spec.check || asksForAnswer(spec.intent) || !phasesOf(spec.workflow).some(({ action }) => action === 'test'))
    return;
  const step = new Step(context, 'base', 'tester', signal);
  try {
    const red = await redOn(step.checkContext, spec.given.work.base);
    const way =
      'Such a test must pass in the end, unless it runs none of the changed code and the reviewer accepts it.';
    if (red.length > 0)
      emit({ type: 'notice', text: `Already failing on the base: ${clip(red.join('; '), 400)}. ${way}` });
  } catch (error) {
    step.log.write(`${messageOf(error)}\n`);
  } finally {
    step.close();
  }
}

/** For a process that does a run's steps without owning the run, so that its events are not stored. */
export function openUnrecordedContext(project: Project, spec: RunSpec, options: RunOptions): EngineContext {
  const tools = openStepContext(project, spec.id, spec.config, options.onEvent);
  const { mergeQueue = new MergeQueue(project) } = options;
  const background = new AbortController();
  let surveyed: Promise<void> | undefined;

  const context: EngineContext = {
    ...tools,
    title: spec.title,
    project,
    spec,
    checkouts: new AgentCheckouts(tools.pool, spec.id),
    supplied: options.agents ?? {},
    mergeQueue,
    surveyBase() {
      // Ignore errors here: the tester runs the same checks and reports them.
      surveyed ??= survey(context, background.signal).catch(() => {});
      return surveyed;
    },
    async close() {
      mergeQueue.leave(spec.id);
      background.abort();
      await surveyed;
      for (const text of await context.checkouts.giveBack()) context.emit({ type: 'notice', text });
    },
  };
  return context;
}

/** For the owner of a stored run. */
export function openContext(project: Project, spec: RunSpec, options: RunOptions): EngineContext {
  const onEvent: Listener = (event) => {
    const { run, at, ...recorded } = event;
    if (recorded.type !== 'step.progress') project.history.record(run, recorded);
    options.onEvent?.(event);
  };
  return openUnrecordedContext(project, spec, { ...options, onEvent });
}

/** What the owner of a run needs of an engine. */
export interface Driver {
  /**
   * Takes the run to its next ending, or gives null if the run was stopped, by the signal or by someone at the engine.
   * Once the signal fires it may reject instead, with nothing left running.
   */
  drive(context: EngineContext, signal: AbortSignal): Promise<Ending | null>;
  /** Ends what a run that had no owner has under way on other machines. */
  recall(context: EngineContext): Promise<void>;
}
