import * as z from 'zod';
import type { Usage } from '../../../../core/schemas/usage.ts';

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
  provider: z.string().default('firstParty'),
});

const result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  terminal_reason: z.string().default('completed'),
  stop_reason: z.string().nullish(),
  result: z.string().default(''),
  structured_output: z.unknown().optional(),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), modelUsage).catch({}),
  permission_denials: z
    .array(z.object({ tool_name: z.string(), tool_use_id: z.string().default(''), tool_input: z.unknown() }))
    .default([]),
});

const system = z.discriminatedUnion('subtype', [
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    session_id: z.string(),
    model: z.string(),
    apiKeySource: z.string().optional(),
    served_by_anthropic: z.boolean().catch(true),
  }),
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
  rate_limit_info: z.object({
    status: z.string(),
    resetsAt: z.number().optional(),
    isUsingOverage: z.boolean().optional(),
  }),
});

const toolResults = z.object({
  type: z.literal('user'),
  message: z.object({
    content: z.array(
      z.object({
        tool_use_id: z.string().default(''),
        is_error: z.boolean().optional(),
        content: z.string().catch(''),
      }),
    ),
  }),
});

export const claudeEvent = z.discriminatedUnion('type', [system, assistant, toolResults, result, planLimit]);

export type EventOf<Type> = Extract<z.infer<typeof claudeEvent>, { type: Type }>;

function sum<Item>(items: Item[], figure: (item: Item) => number): number {
  return items.reduce((total, item) => total + figure(item), 0);
}

/** Unlike the result's `usage`, these figures include subagents. */
export function sessionTotals({ modelUsage, total_cost_usd }: EventOf<'result'>): Usage {
  const models = Object.values(modelUsage);
  return {
    inputTokens: sum(models, (used) => used.inputTokens + used.cacheCreationInputTokens + used.cacheReadInputTokens),
    outputTokens: sum(models, (used) => used.outputTokens),
    cost: models.some(({ costBasis }) => costBasis === 'unknown') ? undefined : total_cost_usd,
  };
}

export function messageTotals(all: EventOf<'assistant'>['message']['usage'][]): Usage {
  return {
    inputTokens: sum(
      all,
      (used) => used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
    ),
    outputTokens: sum(all, (used) => used.output_tokens),
  };
}
