import * as z from 'zod';

export const sandboxSettings = z.union([
  z.boolean(),
  z.strictObject({
    network: z.array(z.string().min(1)).optional().describe('Domains that may be reached'),
    write: z
      .array(z.string().min(1))
      .optional()
      .describe("Further folders that may be written, such as a compiler's cache"),
  }),
]);

export type SandboxSettings = z.infer<typeof sandboxSettings>;
