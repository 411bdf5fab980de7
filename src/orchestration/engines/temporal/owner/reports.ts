import * as z from 'zod';
import { type StepOutcome, workIn } from '../../../../core/engine.ts';
import { failed } from '../../../../core/outcome.ts';
import type { Work } from '../../../../core/schemas/facts.ts';
import { stepOutcomeSchema } from '../../../../core/schemas/outcome.ts';
import { unpackPictures } from '../../../../services/app/pictures.ts';
import { keepWork } from '../../../../services/workspace/repository.ts';
import { logFileOf } from '../../../../steps/log.ts';
import type { Effort } from '../../journal.ts';
import type { EngineContext } from '../../run-context.ts';
import { type GitTransport, refOf } from '../git-transport.ts';
import { extendLog, sizeOf } from '../log-stream.ts';
import { heartbeatSchema, type RemoteCommit, reportSchema } from '../messages.ts';
import { nobodyTakes } from '../presence.ts';
import type { Delivery, DeliveryEnd } from '../protocol.ts';

/** What became of a delivery: the step's outcome, or why it has none. */
export interface DeliveryResult extends Effort {
  outcome?: StepOutcome;
  whyUnfinished?: string;
  /** The files of an agent that was stopped. */
  draft?: Work;
  /** The step's work, which the remote already holds. */
  pushed?: RemoteCommit;
}

const NOT_ON_THIS_REMOTE =
  "A worker's report is not on this remote. Its clone may be of another one of the same name: set engine.queue.";
const UNREADABLE = "A worker's report cannot be read. Is its Hive this version?";

export function logOf({ project, spec }: EngineContext, key: string): string {
  return logFileOf(project.logsFolder, spec.id, key);
}

/** Takes the report's logs, notices and work into the owner's repository. */
async function importReport(
  context: EngineContext,
  delivery: Delivery,
  json: string,
  ref: string,
): Promise<DeliveryResult> {
  const { project, spec, emit } = context;
  const schema = reportSchema.extend({ outcome: stepOutcomeSchema(delivery.action).nullable() });
  const { data, error } = schema.safeParse(JSON.parse(json));
  if (error) return { ms: 0, outcome: failed('environment', `${UNREADABLE} ${z.prettifyError(error)}`) };

  const { worker, ms, usage, parts, outcome, draft } = data;
  extendLog(logOf(context, delivery.key), { at: delivery.logStart, text: data.log });
  if (sizeOf(logOf(context, 'base')) === 0) extendLog(logOf(context, 'base'), { at: 0, text: data.baseLog });
  const told = project.history.find(spec.id, 'notice').map(({ text }) => text);
  for (const text of data.notices) if (!told.includes(text)) emit({ type: 'notice', text });

  if (data.pictures) unpackPictures(project, data.pictures);
  const work = outcome ? workIn(outcome) : draft;
  const pushed = work && work.commit !== work.base ? { commit: work.commit, ref } : undefined;
  if (pushed) await keepWork(project.root, spec.id, pushed.commit);
  if (!outcome) return { ms, usage, pushed, draft, whyUnfinished: `The worker ${worker} was stopped` };
  // The user must know which machine to mend.
  if (outcome.outcome === 'failed' && ['environment', 'auth'].includes(outcome.kind))
    outcome.message = `On the worker ${worker}: ${outcome.message}`;
  return { ms, usage, parts, pushed, outcome };
}

export async function collectResult(
  context: EngineContext,
  transport: GitTransport,
  delivery: Delivery,
  end: DeliveryEnd,
): Promise<DeliveryResult> {
  if ('unclaimed' in end)
    return { ms: 0, outcome: failed('no_worker', `${nobodyTakes(delivery.agent)} Start "hive worker".`) };
  if ('trouble' in end) {
    const outcome = end.isFinal ? failed('environment', end.trouble) : undefined;
    return { ms: 0, usage: end.usage, outcome, whyUnfinished: end.trouble.replace(/\.$/, '') };
  }
  const ref = refOf(context.spec.id, 'reports', delivery.id);
  // A worker that fell silent may still have finished the step.
  const report = 'report' in end ? { commit: end.report, ref } : await transport.find(ref);
  if (report) {
    const json = await transport.fetchJson(report).catch(async (error: unknown) => {
      if (await transport.with({}).find(ref)) throw error;
    });
    if (!json) return { ms: 0, outcome: failed('environment', NOT_ON_THIS_REMOTE) };
    return importReport(context, delivery, json, ref);
  }
  const last = heartbeatSchema.safeParse('lastPulse' in end && end.lastPulse).data;
  if (!last) return { ms: 0, whyUnfinished: 'The worker fell silent' };
  extendLog(logOf(context, delivery.key), last.log);
  return { ms: last.ms, usage: last.usage, whyUnfinished: `The worker ${last.worker} fell silent` };
}
