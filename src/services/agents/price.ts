import * as z from 'zod';

export const price = z
  .strictObject({
    input: z.number().nonnegative().describe('For tokens read'),
    output: z.number().nonnegative().describe('For tokens written'),
  })
  .optional()
  .describe('US dollars per million tokens, used where the agent reports no cost');
