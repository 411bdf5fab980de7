import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { firstLine } from '../../../base/text/clip.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import type { Agent } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { type Answer, lastAnswer, mayRecord } from './gemini-recording.ts';
import { onEvents } from './json.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { errorFailure } from './status.ts';
import { describeTool, OUTPUT_LIMIT, type Turn } from './turn.ts';

/** No approval mode is read-only, not even `plan`. */
const READ_ONLY_POLICY = `
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
`;

/** It exits with an API error's status modulo 256, and with 41 if it has no login. */
const STATUS_OF_EXIT: Record<number, number> = { 41: 401, 145: 401, 146: 402, 147: 403, 173: 429 };
const RETRY = /^Attempt \d+ failed/;
/** It words a retry so only for a quota that will come back. */
const QUOTA_RETRY = /^Attempt \d+ failed: .*Retrying after (\d+)ms/;

const error = z.object({ type: z.string(), message: z.string() }).optional();

const result = z.object({
  type: z.literal('result'),
  status: z.string(),
  error,
  stats: z.object({ input_tokens: z.number(), output_tokens: z.number(), total_tokens: z.number() }).optional(),
});

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), session_id: z.string(), model: z.string() }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({ type: z.literal('tool_use'), tool_id: z.string(), tool_name: z.string(), parameters: z.unknown() }),
  z.object({ type: z.literal('tool_result'), tool_id: z.string(), error }),
  z.object({ type: z.literal('error'), message: z.string() }),
  result,
]);

function retriedError(line: string): Failed {
  const quotaWait = QUOTA_RETRY.exec(line)?.[1];
  return quotaWait ? failed('rate_limit', line, Number(quotaWait)) : errorFailure(line);
}

function brokenOff({ finishReason }: Answer): Failed | undefined {
  if (finishReason === 'STOP') return undefined;
  if (finishReason === 'MAX_TOKENS') return OUTPUT_LIMIT;
  return failed('provider', `The answer broke off: ${finishReason ?? 'its stream ended early'}.`);
}

/** After a warning such as "Loop detected", it stops and reports success. */
function judgeStatus(status: string, text: string, warning?: string): Failed | 'completed' {
  if (status === 'success') return warning ? failed('provider', warning) : 'completed';
  return failed(text ? 'provider' : 'empty', warning ?? `gemini ended with the status "${status}".`);
}

async function gemini(turn: Turn, { bin, options, env }: Setup): Promise<Invocation> {
  const { access, scratch } = turn.call;
  const policy = join(scratch, 'read-only.toml');
  const recording = mayRecord(env) ? join(scratch, 'responses.jsonl') : undefined;
  if (access === 'read') await writeFile(policy, READ_ONLY_POLICY);
  const tools = new Map<string, string>();
  let final: z.infer<typeof result> | undefined;
  let warning: string | undefined;

  function onEvent(data: z.infer<typeof event>): void {
    switch (data.type) {
      case 'init':
        turn.session = data.session_id;
        turn.model = data.model;
        break;
      case 'message':
        warning = undefined;
        turn.patience.reset();
        turn.text += data.content;
        turn.call.log(data.content);
        break;
      case 'tool_use': {
        const description = describeTool(data.tool_name, data.parameters);
        tools.set(data.tool_id, description);
        turn.usedTool(description);
        break;
      }
      case 'tool_result':
        if (data.error?.type === 'policy_violation')
          turn.refused(tools.get(data.tool_id) ?? 'a tool', firstLine(data.error.message, 200));
        break;
      case 'error':
        warning = data.message;
        break;
      case 'result':
        final = data;
        if (!data.stats) break;
        // The total also holds the tokens spent on thinking, which are billed as output.
        turn.spent({
          inputTokens: data.stats.input_tokens,
          outputTokens: Math.max(data.stats.output_tokens, data.stats.total_tokens - data.stats.input_tokens),
        });
    }
  }

  function endingOf({ status, error }: z.infer<typeof result>, exitStatus?: number): Failed | 'completed' {
    if (error) return errorFailure(error.message, /Quota/.test(error.type) ? 429 : exitStatus);
    if (!recording) return judgeStatus(status, turn.text, warning);
    const answer = lastAnswer(recording);
    turn.text = answer.text;
    return brokenOff(answer) ?? judgeStatus(status, answer.text, warning);
  }

  return {
    command: [
      ...[bin, '--output-format', 'stream-json'],
      ...(recording ? ['--record-responses', recording] : []),
      ...(access === 'write'
        ? ['--approval-mode', 'yolo', '--include-directories', scratch]
        : ['--approval-mode', 'default', '--admin-policy', policy]),
      ...(turn.earlier ? ['--resume', turn.earlier.session] : []),
      ...options,
    ],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    stdout: onEvents(event, onEvent),
    stderr(line) {
      if (RETRY.test(line)) turn.retrying(retriedError(line));
    },
    finish({ code, stderrTail }) {
      const status = STATUS_OF_EXIT[code ?? 0];
      if (final) turn.ending = endingOf(final, status);
      else if (status) turn.ending = errorFailure(stderrTail.trim(), status);
    },
  };
}

export function geminiAgent(settings: ProgramSettings): Agent {
  return programAgent(settings, gemini);
}
