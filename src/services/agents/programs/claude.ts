import { tmpdir } from 'node:os';
import * as z from 'zod';
import type { Failed } from '../../../core/outcome.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import type { Agent } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { onEvents } from './json.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { statusFailure } from './status.ts';
import { describeTool, OUTPUT_LIMIT, type Turn } from './turn.ts';

const ACCESS = {
  // Nobody is there to ask, and the shell can do all that the other tools can.
  write: [
    ...['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Read,Glob,Grep,Skill,WebFetch,WebSearch'],
    ...['--disallowedTools', 'EnterWorktree,Monitor,CronCreate,ScheduleWakeup'],
  ],
  // Hooks and MCP servers can write too. `--restricted` would also drop a login that is kept in the user's settings.
  read: [
    ...['--permission-mode', 'dontAsk', '--tools', 'Read,Grep,Glob', '--strict-mcp-config'],
    ...['--setting-sources', 'user', '--settings', '{"disableAllHooks":true}'],
  ],
};

/** Errors that Claude Code names but gives no status for, such as a missing login. */
const STATUS_OF_ERROR: Record<string, number> = { authentication_failed: 401, billing_error: 402, rate_limit: 429 };

const count = z.number().catch(0);

const assistant = z.object({
  type: z.literal('assistant'),
  error: z.string().optional(),
  message: z.object({
    id: z.string(),
    content: z.array(
      z.object({ text: z.string().optional(), name: z.string().optional(), input: z.unknown().optional() }),
    ),
    usage: z.object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    }),
  }),
});

const modelUsage = z.object({
  inputTokens: count,
  cacheCreationInputTokens: count,
  cacheReadInputTokens: count,
  outputTokens: count,
  costBasis: z.string().optional(),
});

const result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  terminal_reason: z.string().default('completed'),
  stop_reason: z.string().nullish(),
  result: z.string().default(''),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), modelUsage).catch({}),
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: z.unknown() })).default([]),
});

const system = z.discriminatedUnion('subtype', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string(), model: z.string() }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    error_status: z.number().nullable(),
    error: z.string(),
    retry_delay_ms: z.number(),
  }),
]);

const planLimit = z.object({
  type: z.literal('rate_limit_event'),
  rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number() }),
});

const event = z.discriminatedUnion('type', [system, assistant, result, planLimit]);

function sum<Item>(items: Item[], figure: (item: Item) => number): number {
  return items.reduce((total, item) => total + figure(item), 0);
}

/** Unlike the result's `usage`, these figures include subagents. */
function sessionTotals({ modelUsage, total_cost_usd }: z.infer<typeof result>): Usage {
  const models = Object.values(modelUsage);
  return {
    inputTokens: sum(models, (used) => used.inputTokens + used.cacheCreationInputTokens + used.cacheReadInputTokens),
    outputTokens: sum(models, (used) => used.outputTokens),
    cost: models.some(({ costBasis }) => costBasis === 'unknown') ? undefined : total_cost_usd,
  };
}

function claude(turn: Turn, { bin, options }: Setup): Invocation {
  // One message comes as several events, each with the usage of the whole.
  const messages = new Map<string, z.infer<typeof assistant>['message']['usage']>();
  let lastError: string | undefined;
  let limitEnds: number | undefined;

  function onSystem(data: z.infer<typeof system>): void {
    if (data.subtype === 'init') {
      turn.session = data.session_id;
      turn.model = data.model;
      return;
    }
    const cause = data.error_status ? `${data.error_status} ${data.error}` : 'no complete answer';
    turn.retrying(statusFailure(data.error_status ?? undefined, `API error: ${cause}`, wait() ?? data.retry_delay_ms));
  }

  function onAssistant({ message, error }: z.infer<typeof assistant>): void {
    lastError = error;
    if (error) return;
    for (const { text, name, input } of message.content) {
      if (name) turn.usedTool(describeTool(name, input));
      else if (text) turn.said(text);
    }
    const all = [...messages.set(message.id, message.usage).values()];
    turn.spent({
      inputTokens: sum(
        all,
        (used) => used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
      ),
      outputTokens: sum(all, (used) => used.output_tokens),
    });
  }

  function wait(): number | undefined {
    return limitEnds && Math.max(0, limitEnds - Date.now());
  }

  // An API error also has the subtype "success".
  function failureOf(data: z.infer<typeof result>): Failed | undefined {
    if (data.is_error || data.subtype !== 'success' || data.terminal_reason !== 'completed') {
      const message = data.errors.join('\n') || data.result || `claude stopped early: ${data.terminal_reason}`;
      return statusFailure(data.api_error_status ?? STATUS_OF_ERROR[lastError ?? ''], message, wait());
    }
    return data.stop_reason === 'max_tokens' ? OUTPUT_LIMIT : undefined;
  }

  function onResult(data: z.infer<typeof result>): void {
    if (turn.session) turn.spentInSession(sessionTotals(data));
    const [denial] = data.permission_denials;
    if (denial) turn.denied = describeTool(denial.tool_name, denial.tool_input);
    turn.text = data.result;
    turn.ending = failureOf(data) ?? 'completed';
  }

  return {
    command: [
      ...[bin, '--print', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
      ...ACCESS[turn.call.access],
      ...(turn.call.access === 'write' ? ['--add-dir', turn.call.scratch, tmpdir()] : []),
      // A fork leaves the earlier session as it was, for a retry of this call.
      ...(turn.earlier ? ['--resume', turn.earlier.session, '--fork-session'] : []),
      ...options,
    ],
    // After its last message it would wait for a server that it left running, for ever.
    env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
    stdout: onEvents(event, (data) => {
      if (data.type === 'system') onSystem(data);
      else if (data.type === 'assistant') onAssistant(data);
      else if (data.type === 'result') onResult(data);
      else limitEnds = data.rate_limit_info.resetsAt * 1000;
    }),
  };
}

export function claudeAgent(settings: ProgramSettings): Agent {
  return programAgent(settings, claude);
}
