import * as z from 'zod';
import { price } from '../price.ts';

export const PROVIDERS = ['openai', 'anthropic', 'gemini', 'deepseek', 'openrouter', 'mimo', 'ollama'] as const;

export const apiSettings = z
  .strictObject({
    type: z.literal('api'),
    provider: z.enum(PROVIDERS).optional(),
    baseUrl: z.url({ protocol: /^https?$/ }).optional(),
    model: z.string().min(1),
    apiKeyEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, never the key itself')
      .optional(),
    contextWindow: z.int().min(4000).optional().describe('In tokens'),
    price,
  })
  .refine(({ provider, baseUrl }) => provider ?? baseUrl, 'needs a provider or a baseUrl');

export type ApiSettings = z.infer<typeof apiSettings>;
