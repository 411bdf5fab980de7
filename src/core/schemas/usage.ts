import * as z from 'zod';

export const usageSchema = z.object({
  /** All tokens read, cached ones included. */
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  /** US dollars. */
  cost: z.number().optional(),
  model: z.string().optional(),
});
/** What one call to an agent used. A missing figure is unknown, which is not zero. */
export interface Usage extends z.infer<typeof usageSchema> {}

export const spendSchema = z.object({
  calls: z.number(),
  cost: z.number().nullable().describe("US dollars; null if no call's price is known"),
  tokens: z.number().nullable(),
  callsOfUnknownCost: z.number(),
});
/** Spending over several calls. The figures leave out the calls counted as unknown. */
export interface Spend extends z.infer<typeof spendSchema> {}
