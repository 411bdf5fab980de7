import * as z from 'zod';
import { type ApiSettings, apiSettings } from './api/settings.ts';
import { price } from './price.ts';

/** In the order in which Hive prefers them when it finds several installed. */
export const PROGRAMS = ['claude', 'codex', 'gemini', 'opencode', 'hermes', 'openclaw'] as const;

const text = z.string().min(1);
const env = z.record(z.string(), z.string()).optional().describe('Variables added to its environment');
const command = z.array(text).min(1).describe('The program and its arguments');

const programSettings = z.strictObject({
  type: z.enum(PROGRAMS),
  model: text.optional().describe("The provider's name for the model"),
  args: z.array(z.string()).optional().describe('Extra arguments'),
  bin: text.optional().describe('The program, if it is not on the PATH under its usual name'),
  env,
  price,
});

const acpSettings = z.strictObject({
  type: z.literal('acp'),
  command,
  authMethod: text.optional().describe('The id of the way to sign in, where the agent offers several'),
  env,
  price,
});
const commandSettings = z.strictObject({ type: z.literal('command'), command, env });

export const agentSettings = z.discriminatedUnion('type', [programSettings, apiSettings, acpSettings, commandSettings]);

export type AgentSettings = z.infer<typeof agentSettings>;
export type ProgramSettings = z.infer<typeof programSettings>;
export type AcpSettings = z.infer<typeof acpSettings>;
export type CommandSettings = z.infer<typeof commandSettings>;

/** The program that an agent starts. */
export function programOf(settings: Exclude<AgentSettings, ApiSettings>): string {
  return 'command' in settings ? (settings.command[0] ?? '') : (settings.bin ?? settings.type);
}
