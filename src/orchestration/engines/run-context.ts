import { clip } from '../../base/text/clip.ts';
import { messageOf } from '../../core/errors.ts';
import type { Listener } from '../../core/events.ts';
import { asksForAnswer } from '../../core/intent.ts';
import { phasesOf } from '../../core/workflow.ts';
import type { Agent } from '../../services/agents/agent.ts';
import type { RunSpec } from '../../services/config/run-spec.ts';
import { Secrets } from '../../services/config/secrets.ts';
import { surveyBase } from '../../services/proof/baseline.ts';
import { Seats } from '../../services/workspace/agent-checkouts.ts';
import { Pool } from '../../services/workspace/pool.ts';
import type { RunContext } from '../../steps/context.ts';
import { Step } from '../../steps/step.ts';
import type { Project } from '../project.ts';

export interface Controls {
  /** Cancels the run. */
  signal?: AbortSignal;
  onEvent?: Listener;
  /** Agents of one's own, by the names that roles can use. */
  agents?: Record<string, Agent>;
}

export interface OpenContext extends RunContext {
  /** Ends the background work and gives the checkouts back. */
  close(): Promise<{ baseIsRed: boolean }>;
}

/** A step of a run whose owner is another process, which alone records its events. */
interface Visit {
  notes: string[];
  checksBase: boolean;
}

/** Returns the names of what is red. Its errors are the tester's to report, which meets them again. */
async function surveyInBackground(context: RunContext, signal: AbortSignal): Promise<string[]> {
  const { spec, emit } = context;
  if (asksForAnswer(spec.intent) || !phasesOf(spec.workflow).some(({ action }) => action === 'test')) return [];
  const step = new Step(context, 'base', 'tester', signal);
  try {
    const { red } = await surveyBase(step.lab, spec.given.work.base);
    const way = 'The change must turn that green, or hive.yaml must list the tests under knownFailures.';
    if (red.length > 0) emit({ type: 'notice', text: `The base is already red: ${clip(red.join('; '), 400)}. ${way}` });
    return red;
  } catch (error) {
    step.log.write(`${messageOf(error)}\n`);
    return [];
  } finally {
    step.close();
  }
}

/** Events are stored only for a run that is; `hive apply` and `hive verify` borrow a context without one. */
export function openContext(project: Project, spec: RunSpec, controls: Controls, visit?: Visit): OpenContext {
  const { onEvent, agents = {} } = controls;
  const pool = new Pool(project, project.leases);
  const isStored = !visit && project.runs.has(spec.id);
  const background = new AbortController();
  let survey: Promise<string[]> | undefined = visit?.checksBase === false ? Promise.resolve([]) : undefined;
  const context: OpenContext = {
    project,
    spec,
    pool,
    seats: new Seats(pool, spec.id),
    secrets: new Secrets(project.root, spec.config),
    supplied: agents,
    notes: () => visit?.notes ?? project.history.find(spec.id, 'note').map(({ text }) => text),
    baseline() {
      survey ??= surveyInBackground(context, background.signal).catch(() => []);
      return survey;
    },
    emit(event) {
      const safe = event.type === 'notice' ? context.secrets.hideIn(event) : event;
      if (isStored && safe.type !== 'step.progress') project.history.record(spec.id, safe);
      onEvent?.({ ...safe, run: spec.id, at: Date.now() });
    },
    async close() {
      background.abort();
      const red = await survey;
      for (const text of await context.seats.giveBack()) context.emit({ type: 'notice', text });
      return { baseIsRed: Boolean(red?.length) };
    },
  };
  return context;
}
