import * as z from 'zod';
import type { Usage } from '../../../core/schemas/usage.ts';

const count = z.number().nonnegative();
const standard = z.object({
  usage: z.object({
    totalTokens: count,
    outputTokens: count,
    inputTokens: count,
    cachedReadTokens: count.nullish(),
    cachedWriteTokens: count.nullish(),
    thoughtTokens: count.nullish(),
  }),
});
const gemini = z.object({
  _meta: z.object({ quota: z.object({ token_count: z.object({ input_tokens: count, output_tokens: count }) }) }),
});

/** The tokens of one prompt turn, from its response. */
export function tokensOf(response: unknown): Usage {
  const usage = standard.safeParse(response).data?.usage;
  if (usage) {
    const { inputTokens, outputTokens, totalTokens } = usage;
    // Agents differ on whether input and output include cached and thought tokens. The total tells.
    const apart = Math.max(0, totalTokens - inputTokens - outputTokens);
    const cached = Math.min(apart, (usage.cachedReadTokens ?? 0) + (usage.cachedWriteTokens ?? 0));
    const thought = Math.min(apart - cached, usage.thoughtTokens ?? 0);
    return { inputTokens: inputTokens + cached, outputTokens: outputTokens + thought };
  }
  const tokens = gemini.safeParse(response).data?._meta.quota.token_count;
  return tokens ? { inputTokens: tokens.input_tokens, outputTokens: tokens.output_tokens } : {};
}
