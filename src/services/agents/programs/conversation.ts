import * as z from 'zod';
import type { Usage } from '../../../core/schemas/usage.ts';
import type { AgentCall } from '../agent.ts';
import { parseJson } from './json.ts';

export const FIGURES = ['inputTokens', 'outputTokens', 'cost'] as const;

const figure = z.number().optional();
const conversation = z.object({
  session: z.string(),
  cwd: z.string(),
  access: z.string(),
  totals: z.object({ inputTokens: figure, outputTokens: figure, cost: figure }),
});

export type Conversation = z.infer<typeof conversation>;

/** A session remembers its folder and its permissions, so it is continued only where both are the same. */
export function earlierConversation(call: AgentCall): Conversation | undefined {
  const earlier = parseJson(conversation, call.conversation ?? '');
  return earlier?.cwd === call.cwd && earlier.access === call.access ? earlier : undefined;
}

export function saveConversation({ cwd, access }: AgentCall, session: string, totals: Usage): string {
  return JSON.stringify({ session, cwd, access, totals } satisfies Conversation);
}

/** What a session has used beyond its earlier totals. Totals that did not grow were not carried over. */
export function usageSince(earlier: Usage, totals: Usage): Usage {
  if ((totals.inputTokens ?? 0) < (earlier.inputTokens ?? 0)) return totals;
  const since = { ...totals };
  for (const key of FIGURES) {
    const total = totals[key];
    if (total !== undefined) since[key] = Math.max(0, total - (earlier[key] ?? 0));
  }
  return since;
}
