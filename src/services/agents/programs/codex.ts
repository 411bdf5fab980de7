import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { type Failed, failed } from '../../../core/outcome.ts';
import type { Agent, AgentCall } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { codexTokens, recordedUsage } from './codex-rollout.ts';
import { onEvents } from './json.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { errorFailure } from './status.ts';
import { fitsStrictMode, strictSchema } from './strict-schema.ts';
import type { Turn } from './turn.ts';

const ACCESS = {
  // Without the network, tests cannot even listen on loopback.
  write: ['--sandbox', 'workspace-write', '--config', 'sandbox_workspace_write.network_access=true'],
  // A command that the user's rules allow would run outside the sandbox.
  read: ['--sandbox', 'read-only', '--ignore-rules'],
};

/** Codex puts some errors into words of its own, and drops their status. */
const LIMITED = /usage limit|spend cap|quota exceeded|rate limit|out of credits/i;
const LOGGED_OUT = /(log|sign) ?in again|missing environment variable/i;
const RECONNECTING = /^Reconnecting\.\.\. (?:\S+ \((.*)\)$)?/s;
/** A proxy that blocks WebSockets may answer 403. Codex then falls back to HTTPS. */
const BLOCKED_WEBSOCKET = /\b40[37]\b.*\bwss?:\/\//s;
/** A refused tool gives no event, only this line in the log. */
const REFUSAL = /ERROR codex_core::tools::router: error=(?:patch |\w+ failed: .*?"Rejected\(.*?)rejected: ([^\\]+)/;
/** Codex turns down `rm -f` whatever the settings say, and tells the model to do it another way. */
const ADVICE = /Use a safer approach/;

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({ type: z.literal('reasoning') }),
  z.object({ type: z.literal('command_execution'), command: z.string(), status: z.string() }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal('mcp_tool_call'), tool: z.string() }),
  z.object({ type: z.literal('web_search'), query: z.string() }),
]);

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: codexTokens,
  }),
]);

function failureOf(error: string): Failed {
  const message = RECONNECTING.exec(error)?.[1] ?? error;
  if (BLOCKED_WEBSOCKET.test(message)) return failed('provider', message);
  if (LIMITED.test(message)) return errorFailure(message, 429);
  return errorFailure(message, LOGGED_OUT.test(message) ? 401 : undefined);
}

function onItem(turn: Turn, data: z.infer<typeof item>, done: boolean): void {
  if (data.type === 'agent_message') turn.said(data.text);
  else if (data.type === 'reasoning') turn.patience.reset();
  else if (data.type === 'command_execution' && data.status === 'declined') turn.refused(data.command);
  else if (done) return;
  else if (data.type === 'command_execution') turn.usedTool(data.command.replace(/^\S+ -l?c (['"])(.*)\1$/s, '$2'));
  else if (data.type === 'file_change') turn.usedTool(`Edit ${data.changes.map(({ path }) => path).join(', ')}`);
  else turn.usedTool(data.type === 'web_search' ? `Search ${data.query}` : data.tool);
}

function onEvent(turn: Turn, data: z.infer<typeof event>): void {
  if (data.type === 'thread.started') turn.session = data.thread_id;
  else if (data.type === 'error') {
    // Any other error is repeated by the event that ends the turn.
    if (RECONNECTING.test(data.message)) turn.retrying(failureOf(data.message));
  } else if (data.type === 'turn.failed') turn.ending = failureOf(data.error.message);
  else if (data.type === 'turn.completed') {
    turn.spentInSession(data.usage);
    turn.ending = 'completed';
  } else onItem(turn, data.item, data.type === 'item.completed');
}

async function schemaArguments({ replySchema, scratch }: AgentCall): Promise<string[]> {
  if (!fitsStrictMode(replySchema)) return [];
  const file = join(scratch, 'reply-schema.json');
  await writeFile(file, JSON.stringify(strictSchema(replySchema)));
  return ['--output-schema', file];
}

async function codex(turn: Turn, { bin, options, env, bills }: Setup): Promise<Invocation> {
  bills('CODEX_API_KEY');
  const started = new Date();
  return {
    command: [
      ...[bin, 'exec', '--json', '--config', 'approval_policy="never"'],
      ...['--config', 'features.unbounded_connection_retries=false'],
      ...ACCESS[turn.call.access],
      ...(turn.call.access === 'write' ? ['--add-dir', turn.call.scratch] : []),
      ...(await schemaArguments(turn.call)),
      ...options,
      // A fork leaves the earlier session as it was, for a retry of this call.
      ...(turn.earlier ? ['fork', turn.earlier.session] : []),
      ...(turn.call.images ?? []).map(({ path }) => `--image=${path}`),
      '-',
    ],
    stdout: onEvents(event, (data) => onEvent(turn, data)),
    stderr(line) {
      const refusal = REFUSAL.exec(line)?.[1];
      if (refusal && !ADVICE.test(line)) turn.refused(refusal);
    },
    finish() {
      if (!turn.session) return;
      const { model, ...totals } = recordedUsage(env, turn.session, started);
      turn.model = model ?? turn.model;
      turn.spentInSession({ ...totals, ...turn.totals });
    },
  };
}

export function codexAgent(settings: ProgramSettings): Agent {
  return programAgent(settings, codex);
}
