import * as z from 'zod';
import { price } from '../price.ts';

export const PROVIDERS = ['openai', 'anthropic', 'gemini', 'deepseek', 'openrouter', 'mimo', 'ollama'] as const;

export const apiSettings = z
  .strictObject({
    type: z.literal('api'),
    provider: z.enum(PROVIDERS).optional().describe('A preset of protocol, address and key variable'),
    baseUrl: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('An OpenAI-compatible server, or another address for the provider; include the version, such as /v1'),
    model: z.string().min(1).describe("The provider's name for the model"),
    apiKeyEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, never the key itself')
      .optional()
      .describe("The variable that holds the key; the provider's by default, and none with baseUrl alone"),
    contextWindow: z.int().min(4000).optional().describe('In tokens; 128000 by default'),
    price,
  })
  .refine(({ provider, baseUrl }) => provider ?? baseUrl, 'needs a provider or a baseUrl');

export type ApiSettings = z.infer<typeof apiSettings>;
