import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { injectedPath } from '../../../base/process/injected.ts';
import { EnvironmentError } from '../../../core/errors.ts';
import { failed } from '../../../core/outcome.ts';
import type { Agent } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { onEvents, parseJson } from './json.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { errorFailure, statusFailure } from './status.ts';
import { describeTool, OUTPUT_LIMIT, type Turn } from './turn.ts';

/** Its own `plan` agent can write through the shell, and the user's rules for an agent outrank general ones. */
const READER = {
  mode: 'primary',
  permission: {
    '*': 'deny',
    read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' },
    grep: 'allow',
    glob: 'allow',
    list: 'allow',
  },
};

/** Its own back-off stays below this, so a longer wait is one that the provider asked for. */
const LONGEST_BACKOFF_MS = 40_000;
/** Each of these is paid for. */
const MAX_BROKEN_ANSWERS = 3;
const LIMITED = /rate.?limit|too many requests|quota|usage limit/i;
const REFUSAL = /^The user (has specified a rule|rejected permission)/;

const inlineConfig = z.looseObject({
  plugin: z.array(z.unknown()).default([]),
  agent: z.record(z.string(), z.unknown()).default({}),
});

const stepFinish = z.object({
  reason: z.string(),
  cost: z.number(),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
});

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('model'), model: z.string() }),
  z.object({ type: z.literal('retry'), message: z.string(), next: z.number() }),
  z.object({ type: z.literal('step_start'), sessionID: z.string() }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({ tool: z.string(), state: z.object({ input: z.unknown(), error: z.string().default('') }) }),
  }),
  z.object({ type: z.literal('step_finish'), part: stepFinish }),
  z.object({
    type: z.literal('error'),
    error: z.object({
      name: z.string(),
      data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).default({}),
    }),
  }),
]);

function configWith(plugin: string, inherited: string | undefined): string {
  const config = parseJson(inlineConfig, inherited || '{}');
  if (!config) throw new EnvironmentError('Hive adds to OPENCODE_CONFIG_CONTENT, so it must be plain JSON.');
  return JSON.stringify({
    ...config,
    plugin: [...config.plugin, pathToFileURL(plugin).href],
    agent: { ...config.agent, 'hive-read': READER },
  });
}

function opencode(turn: Turn, { bin, options, env }: Setup): Invocation {
  const plugin = injectedPath('services/agents/programs/injected/opencode-plugin.mjs');
  let texts: string[] = [];
  let hadError = false;

  // There is no final event: the turn is complete if its last step says so.
  function onStepFinish({ reason, tokens, cost }: z.infer<typeof stepFinish>): void {
    const inputTokens = tokens.input + tokens.cache.read + tokens.cache.write;
    turn.spentMore({ inputTokens, outputTokens: tokens.output + tokens.reasoning, cost });
    if (reason === 'tool-calls') return;
    if (reason === 'stop') {
      turn.said(texts.join('\n'));
      turn.ending = 'completed';
    } else if (reason === 'length') turn.ending = OUTPUT_LIMIT;
    else {
      // It asks again at once, and without end.
      turn.ending = failed('provider', `The answer broke off, with the reason "${reason}".`);
      turn.retrying(turn.ending);
      if (turn.patience.errorsInARow >= MAX_BROKEN_ANSWERS) turn.stop(turn.ending);
    }
  }

  function onRetry(message: string, waitMs: number): void {
    const limited = waitMs > LONGEST_BACKOFF_MS || LIMITED.test(message);
    turn.retrying(statusFailure(limited ? 429 : undefined, message, Math.max(0, waitMs)), Math.max(0, waitMs));
  }

  function onEvent(data: z.infer<typeof event>): void {
    switch (data.type) {
      case 'model':
        turn.model = data.model;
        break;
      case 'retry':
        onRetry(data.message, data.next - Date.now());
        break;
      case 'step_start':
        turn.session = data.sessionID;
        turn.ending = undefined;
        texts = [];
        break;
      case 'text':
        texts.push(data.part.text);
        break;
      case 'tool_use': {
        const description = describeTool(data.part.tool, data.part.state.input);
        turn.usedTool(description);
        if (REFUSAL.test(data.part.state.error))
          turn.refused(description, 'A rule under "permission" in its settings forbids it.');
        break;
      }
      case 'step_finish':
        onStepFinish(data.part);
        break;
      case 'error': {
        const { name, data: details } = data.error;
        hadError = true;
        turn.ending = errorFailure(details.message ?? name, name === 'ProviderAuthError' ? 401 : details.statusCode);
      }
    }
  }

  return {
    command: [
      // Without a title it pays the model to make one up.
      ...[bin, 'run', '--format', 'json', '--title', `Hive ${turn.call.role}`],
      ...(turn.call.access === 'write' ? ['--auto'] : ['--agent', 'hive-read']),
      ...(turn.earlier ? ['--session', turn.earlier.session, '--fork'] : []),
      ...(turn.call.images ?? []).map(({ path }) => `--file=${path}`),
      ...options,
    ],
    env: { OPENCODE_CONFIG_CONTENT: configWith(plugin, env.OPENCODE_CONFIG_CONTENT) },
    stdout: onEvents(event, onEvent),
    // It exits with 1 after any error, even a full context that it then shortened.
    hasRecovered: ({ code }) => code === 1 && hadError && turn.ending === 'completed',
  };
}

export function opencodeAgent(settings: ProgramSettings): Agent {
  return programAgent(settings, opencode);
}
