import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Confine } from '../base/process/sandbox.ts';
import type { StepRequest } from '../core/engine.ts';
import { EnvironmentError, messageOf, TimeoutError } from '../core/errors.ts';
import type { Failed, Rejected } from '../core/outcome.ts';
import { failed } from '../core/outcome.ts';
import type { Work } from '../core/schemas/facts.ts';
import type { Usage } from '../core/schemas/usage.ts';
import type { Agent, AgentCall, AgentFailure, AgentResult } from '../services/agents/agent.ts';
import { DEFAULT_PATIENCE_MS } from '../services/agents/agent.ts';
import { createAgent } from '../services/agents/registry.ts';
import type { AgentSettings } from '../services/agents/settings.ts';
import { durationMs } from '../services/config/values.ts';
import { imagesIn } from '../services/workspace/attachments.ts';
import type { RunContext } from './context.ts';
import type { Step } from './step.ts';

export interface Question {
  prompt: string;
  sequel?: string;
  cwd: string;
  access: 'read' | 'write';
  conversation?: string;
  images?: AgentCall['images'];
  replySchema?: AgentCall['replySchema'];
  confine?: Confine;
}

const toldInRun = new WeakMap<RunContext, Set<string>>();

/** Shows the user a notice, unless this run has shown it before. */
export function tellOnce({ context }: Step, text: string): void {
  const told = toldInRun.get(context) ?? new Set();
  if (!told.has(text)) context.emit({ type: 'notice', text });
  toldInRun.set(context, told.add(text));
}

/** The conversation that a usage limit broke off, if it was this agent's. */
export function interruptedConversation({ agent, facts: { work } }: StepRequest): string | undefined {
  return work.resumption?.agent === agent ? work.resumption.conversation : undefined;
}

/** Turns an agent's failure into its step's. After a usage limit, the agent will go on from `left`. */
export function setbackOf(
  { agent }: StepRequest,
  { conversation, ...failure }: AgentFailure,
  left: Work,
): Failed & { work?: Work } {
  if (failure.kind === 'auth') return { ...failure, signedOut: true };
  if (failure.kind !== 'rate_limit') return failure;
  const resumption = agent && conversation ? { agent, conversation } : left.resumption;
  return { ...failure, resumable: true, work: { ...left, resumption } };
}

function priced(usage: Usage, settings: AgentSettings | undefined): Usage {
  const { inputTokens, outputTokens, cost } = usage;
  const price = settings && 'price' in settings ? settings.price : undefined;
  if (cost !== undefined || !price || inputTokens === undefined || outputTokens === undefined) return usage;
  return { ...usage, cost: (inputTokens * price.input + outputTokens * price.output) / 1_000_000 };
}

async function watch(step: Step, request: StepRequest, agent: Agent, question: Question): Promise<AgentResult> {
  const { spec, emit, repository } = step.context;
  const { idleTimeout, patience } = spec.config.limits;
  const settings = spec.config.agents[request.agent ?? ''];
  const idle = new AbortController();
  const expire = (): void => idle.abort(new TimeoutError(`The agent printed nothing for ${idleTimeout}.`));
  const timer = agent.silent ? undefined : setTimeout(expire, durationMs(idleTimeout));
  const call = (signal: AbortSignal): Promise<AgentResult> =>
    agent.call({
      ...question,
      images: [...imagesIn(question.cwd, spec.attachments), ...(question.images ?? [])],
      role: request.phase.role ?? request.phase.name,
      env: step.envIn(question.cwd, settings && 'env' in settings ? settings.env : undefined),
      keyVariables: Object.values(spec.config.agents).flatMap((one) => (one.type === 'api' && one.apiKeyEnv) || []),
      project: { root: repository.root, base: request.facts.work.base },
      patienceMs: patience ? durationMs(patience) : DEFAULT_PATIENCE_MS,
      notice: (text) => tellOnce(step, `${request.agent}: ${text}`),
      scratch: mkdtempSync(join(step.scratch, 'agent-')),
      signal: AbortSignal.any([signal, idle.signal]),
      activity: (text) => step.activity(text),
      log(text) {
        timer?.refresh();
        step.log.write(text);
      },
      usage(usage) {
        step.usage = priced(usage, settings);
        emit({ type: 'step.progress', key: request.key, usage: step.usage });
      },
    });
  return step.limited('The agent', call).finally(() => {
    clearTimeout(timer);
    idle.signal.throwIfAborted();
  });
}

/** Calls the step's agent. A diagnostic that it wrote outranks whatever it returned. */
export async function callAgent(step: Step, request: StepRequest, question: Question): Promise<AgentResult | Rejected> {
  const { spec, supplied, secrets } = step.context;
  const name = request.agent ?? '';
  const settings = spec.config.agents[name];
  const agent = supplied[name] ?? (settings && (await createAgent(settings)));
  if (!agent) return failed('environment', `The agent "${name}" belongs to the program that started this run.`);

  const confine = await step.sandbox();
  step.log.write(`--- prompt ---\n${question.prompt}\n--- output ---\n`);
  step.usage = {};
  const result = await watch(step, request, agent, { ...question, confine }).catch((error: unknown): AgentResult => {
    step.signal.throwIfAborted();
    if (error instanceof TimeoutError) return failed('timeout', error.message);
    // A program that is not there is the machine's fault, unless another agent can take over.
    const isFinal = error instanceof EnvironmentError && request.fallbacks.length === 0;
    return failed(isFinal ? 'environment' : 'crash', messageOf(error));
  });
  return step.diagnosis() ?? secrets.hideIn(result);
}
