import * as z from 'zod';

export const price = z
  .strictObject({ input: z.number().nonnegative(), output: z.number().nonnegative() })
  .optional()
  .describe('US dollars per million tokens, used where the agent reports no cost');
