import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Context } from '@temporalio/activity';
import * as z from 'zod';
import { type StepRequest, workIn } from '../../../../core/engine.ts';
import { EnvironmentError, messageOf } from '../../../../core/errors.ts';
import type { Listener } from '../../../../core/events.ts';
import { sequence } from '../../../../core/workflow.ts';
import { packPictures, parcelSchema, unpackPictures } from '../../../../services/app/pictures.ts';
import { mergeLayers } from '../../../../services/config/load.ts';
import type { RunSpec } from '../../../../services/config/run-spec.ts';
import type { Config } from '../../../../services/config/schema.ts';
import { tryGit } from '../../../../services/workspace/git.ts';
import { scratchFolderOf } from '../../../../services/workspace/pool.ts';
import { workRef } from '../../../../services/workspace/repository.ts';
import { logFileOf } from '../../../../steps/log.ts';
import type { Project } from '../../../project/project.ts';
import { nameOf } from '../../journal.ts';
import { openUnrecordedContext } from '../../run-context.ts';
import { StepRunner } from '../../step-runner.ts';
import { type GitTransport, refOf } from '../git-transport.ts';
import { logSender } from '../log-stream.ts';
import { type Heartbeat, performArgumentsSchema, type Report, type StepInput } from '../messages.ts';
import type { Delivery, Reply } from '../protocol.ts';

/** What a worker brings to each step. */
export interface WorkerContext {
  worker: string;
  project: Project;
  config: Config;
  transport: GitTransport;
  /** Hands the steps back unfinished. */
  stop: AbortSignal;
  onEvent: Listener;
}

/** A worker learns of a cancellation or a pause only in the answer to a heartbeat, so they are never further apart. */
const MAX_HEARTBEAT_GAP_MS = 5000;
const HEARTBEATS_PER_TIMEOUT = 3;

/** The run's rules with this machine's agents. A run cannot turn this machine's sandbox off. */
function specOf({ spec, config, phases }: StepInput, { facts }: StepRequest, own: Config): RunSpec {
  const rules = mergeLayers([{ source: 'the run', values: config }]);
  const secrets = [...rules.secrets, ...own.secrets];
  const withoutAgents = phases.map((phase) => ({ ...phase, agents: [] }));
  return {
    ...spec,
    workflow: sequence(spec.id, withoutAgents),
    // The base to check is the step's own, which a merge conflict may have moved since the run began.
    given: { ...facts, work: { ...spec.given.work, base: facts.work.base } },
    config: {
      ...rules,
      agents: own.agents,
      secrets,
      sandbox: own.sandbox || rules.sandbox,
      confine: own.confine ?? rules.confine,
    },
  };
}

async function fetchInputs(
  project: Project,
  remote: GitTransport,
  request: StepRequest,
  input: StepInput,
): Promise<void> {
  const { root } = project;
  // Tests that skip without such a file would pass here, where they fail for the owner.
  const missing = request.agent === null ? input.copies.filter((path) => !existsSync(join(root, path))) : [];
  if (missing.length > 0) throw new EnvironmentError(`Its clone lacks ${missing.join(', ')}, which "copy" names.`);
  for (const need of input.needs) await remote.fetch(need);
  if (input.pictures) unpackPictures(project, parcelSchema.parse(JSON.parse(await remote.fetchJson(input.pictures))));
  // This ref spares later fetches what the base holds. Where two steps set it at once, either may win.
  await tryGit(root, ['update-ref', 'refs/hive/fetched', request.facts.work.base]);
}

/** The `perform` activity: fetches the code, runs the step, and pushes a report whose parent commit is the work. */
export async function performStep(
  { worker, project, config, transport, stop, onEvent }: WorkerContext,
  ...[delivery, request, unchecked]: [Delivery, StepRequest, unknown]
): Promise<Reply> {
  const where = `The worker ${worker}`;
  const { data, error } = performArgumentsSchema.safeParse({ delivery, request, input: unchecked });
  if (error)
    return { trouble: `${where} cannot read the step. Is its Hive the owner's version? ${z.prettifyError(error)}` };
  const { spec, notes } = data.input;
  const name = nameOf(request);
  const notices: string[] = [];
  let activity: string | undefined;

  mkdirSync(scratchFolderOf(project.poolFolder), { recursive: true });
  const logsFolder = mkdtempSync(join(scratchFolderOf(project.poolFolder), `${spec.id}-`));
  const logOf = (key: string): string => logFileOf(logsFolder, spec.id, key);
  const readLog = (key: string): string => (existsSync(logOf(key)) ? readFileSync(logOf(key), 'utf8') : '');
  const context = openUnrecordedContext({ ...project, logsFolder }, specOf(data.input, request, config), {
    onEvent(event) {
      if (event.type === 'step.progress') activity = event.activity ?? activity;
      if (event.type === 'notice') notices.push(event.text);
      onEvent(event);
    },
  });
  const show = (text: string): void => {
    activity = text;
    onEvent({ type: 'notice', text, run: spec.id, at: Date.now() });
  };
  const runner = new StepRunner(context, { ...request, notes });

  const temporal = Context.current();
  const { heartbeatTimeoutMs = MAX_HEARTBEAT_GAP_MS } = temporal.info;
  const signal = AbortSignal.any([stop, temporal.cancellationSignal]);
  const nextLog = logSender(logOf(name.key), delivery.logStart);
  const beat = (): void =>
    temporal.heartbeat({ worker, ...runner.effort, activity, log: nextLog() } satisfies Heartbeat);
  const timer = setInterval(beat, Math.min(heartbeatTimeoutMs / HEARTBEATS_PER_TIMEOUT, MAX_HEARTBEAT_GAP_MS));
  let isFinal = false;
  try {
    beat();
    await fetchInputs(project, transport.with({ signal, onDelay: show }), request, data.input);
    context.emit({ type: 'step.started', ...name });
    const outcome = await runner.run(signal, `--- on the worker ${worker} ---\n`);
    const draft = outcome ? undefined : await runner.saveDraft();
    await context.close();
    const ended = { ...name, ...runner.effort };
    context.emit(outcome ? { type: 'step.finished', ...ended, outcome } : { type: 'step.stopped', ...ended });
    const { notFound, timedOut } = temporal.cancellationDetails ?? {};
    // Nobody would read this report, or remove it from the remote.
    if (!outcome && (notFound || timedOut)) return { trouble: `${where} was given up.` };

    isFinal = outcome !== null;
    const logs = { log: readLog(name.key), baseLog: readLog('base') };
    const pages = outcome?.outcome === 'passed' && 'evidence' in outcome.value && outcome.value.evidence.pages;
    const pictures = pages ? packPictures(project, pages) : undefined;
    const report: Report = { worker, ...runner.effort, outcome, draft, ...logs, pictures, notices };
    const work = outcome ? workIn(outcome) : draft;
    const commit = await transport.commitJson(JSON.stringify(report), work?.commit);
    // A worker may be cut off from the remote for as long as from the server.
    const patient = transport.with({ retryMs: heartbeatTimeoutMs, signal, onDelay: show });
    await patient.push({ commit, ref: refOf(spec.id, 'reports', delivery.id) });
    // The owner keeps the work from now on, and may be this very repository.
    if (work && !project.runs.has(spec.id))
      await tryGit(project.root, ['update-ref', '-d', workRef(spec.id, work.commit)]);
    return { report: commit };
  } catch (failure) {
    const trouble = context.secrets.hide(`${where}: ${messageOf(failure)}`);
    show(trouble);
    return { trouble, usage: runner.effort.usage, isFinal };
  } finally {
    clearInterval(timer);
    await context.close();
    rmSync(logsFolder, { recursive: true, force: true });
  }
}
