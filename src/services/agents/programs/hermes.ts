import * as z from 'zod';
import { firstLine } from '../../../base/text/clip.ts';
import { type Failed, failed } from '../../../core/outcome.ts';
import type { Agent } from '../agent.ts';
import type { ProgramSettings } from '../settings.ts';
import { driverCommand } from './hermes-driver.ts';
import { onEvents } from './json.ts';
import { type Invocation, programAgent, type Setup } from './program.ts';
import { errorFailure } from './status.ts';
import { describeTool, OUTPUT_LIMIT, type Turn } from './turn.ts';

const result = z.object({
  type: z.literal('result'),
  final_response: z.string().default(''),
  completed: z.boolean().default(false),
  failed: z.boolean().default(false),
  partial: z.boolean().default(false),
  error: z.string().optional(),
  turn_exit_reason: z.string().optional(),
  estimated_cost_usd: z.number().optional(),
  cost_status: z.string().default('unknown'),
});

const tool = { tool_name: z.string(), args: z.unknown() };

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), session_id: z.string() }),
  z.object({ type: z.literal('pre_tool_call'), ...tool }),
  z.object({ type: z.literal('post_tool_call'), ...tool, status: z.string(), error_message: z.string() }),
  z.object({
    type: z.literal('post_api_request'),
    model: z.string(),
    finish_reason: z.string().optional(),
    usage: z.object({ prompt_tokens: z.number(), output_tokens: z.number() }).optional(),
  }),
  z.object({
    type: z.literal('api_request_error'),
    status_code: z.number().optional(),
    error: z.object({ message: z.string() }),
  }),
  result,
]);

const REFUSAL = /^(BLOCKED\b|Command denied|Write denied)/;

async function hermes(turn: Turn, { bin, options, env }: Setup): Promise<Invocation> {
  const { access, cwd, signal } = turn.call;
  const driver = await driverCommand(bin, { cwd, env, signal });
  let apiError: Failed | undefined;
  let finishReason: string | undefined;

  function endingOf(data: z.infer<typeof result>): Failed | 'completed' {
    if (data.turn_exit_reason?.startsWith('empty_response')) return failed('empty', 'The model gave no answer.');
    if (!data.completed || data.failed || data.partial) {
      return apiError ?? errorFailure(data.error ?? `hermes stopped early: ${data.turn_exit_reason}`);
    }
    return finishReason === 'length' ? OUTPUT_LIMIT : 'completed';
  }

  function onEvent(data: z.infer<typeof event>): void {
    switch (data.type) {
      case 'session':
        turn.session = data.session_id;
        break;
      case 'pre_tool_call':
        turn.usedTool(describeTool(data.tool_name, data.args));
        break;
      case 'post_tool_call':
        if (data.status === 'blocked' || REFUSAL.test(data.error_message))
          turn.refused(describeTool(data.tool_name, data.args), firstLine(data.error_message, 200));
        break;
      case 'post_api_request':
        apiError = undefined;
        turn.patience.reset();
        finishReason = data.finish_reason;
        turn.model = data.model;
        turn.spentMore({ inputTokens: data.usage?.prompt_tokens, outputTokens: data.usage?.output_tokens });
        break;
      case 'api_request_error':
        apiError = errorFailure(data.error.message, data.status_code);
        turn.retrying(apiError);
        break;
      case 'result':
        if (data.cost_status !== 'unknown') turn.spentMore({ cost: data.estimated_cost_usd });
        turn.text = data.final_response;
        turn.ending = endingOf(data);
    }
  }

  return {
    command: [
      ...[...driver, 'chat', '--quiet', '--source', 'tool'],
      ...(turn.earlier ? ['--resume', turn.earlier.session] : []),
      ...options,
      ...(access === 'write' ? ['--yolo'] : ['--toolsets', 'hive-read']),
    ],
    stdout: onEvents(event, onEvent),
  };
}

export function hermesAgent(settings: ProgramSettings): Agent {
  return programAgent(settings, hermes);
}
