import * as z from 'zod';

/** In the order in which Hive prefers them when it finds several installed. */
export const PROGRAMS = ['claude', 'codex', 'gemini', 'opencode', 'hermes', 'openclaw'] as const;
export const PROVIDERS = ['openai', 'anthropic', 'gemini', 'deepseek', 'openrouter', 'mimo', 'ollama'] as const;

const text = z.string().min(1);
const env = z.record(z.string(), z.string()).optional().describe('Variables added to its environment');
const command = z.array(text).min(1).describe('The program and its arguments');
const price = z
  .strictObject({ input: z.number().nonnegative(), output: z.number().nonnegative() })
  .optional()
  .describe('US dollars per million tokens, used where the agent reports no cost');

const programSettings = z.strictObject({
  type: z.enum(PROGRAMS),
  model: text.optional(),
  args: z.array(z.string()).optional().describe('Extra arguments'),
  bin: text.optional().describe('The program, if it is not on the PATH under its usual name'),
  env,
  price,
});

const apiSettings = z
  .strictObject({
    type: z.literal('api'),
    provider: z.enum(PROVIDERS).optional(),
    baseUrl: z.url({ protocol: /^https?$/ }).optional(),
    model: text,
    apiKeyEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, never the key itself')
      .optional(),
    contextWindow: z.int().min(4000).optional().describe('In tokens'),
    price,
  })
  .refine(({ provider, baseUrl }) => provider ?? baseUrl, 'needs a provider or a baseUrl');

const acpSettings = z.strictObject({ type: z.literal('acp'), command, env, price });
const commandSettings = z.strictObject({ type: z.literal('command'), command, env });

export const agentSettings = z.discriminatedUnion('type', [programSettings, apiSettings, acpSettings, commandSettings]);

export type AgentSettings = z.infer<typeof agentSettings>;
export type ProgramSettings = z.infer<typeof programSettings>;
export type ApiSettings = z.infer<typeof apiSettings>;
export type AcpSettings = z.infer<typeof acpSettings>;
export type CommandSettings = z.infer<typeof commandSettings>;

/** The program that an agent starts. */
export function programOf(settings: Exclude<AgentSettings, ApiSettings>): string {
  return 'command' in settings ? (settings.command[0] ?? '') : (settings.bin ?? settings.type);
}
