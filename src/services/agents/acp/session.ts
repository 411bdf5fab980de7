import { type ClientContext, RequestError } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import type { AgentCall } from '../agent.ts';
import { earlierConversation } from '../programs/conversation.ts';
import { AUTH_REQUIRED } from './authenticate.ts';

const choice = z.object({ value: z.string().optional() });
const offers = z.object({
  modes: z.object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string() })) }).nullish(),
  configOptions: z
    .array(
      z.object({
        id: z.string(),
        category: z.string().nullish(),
        currentValue: z.unknown(),
        options: z.array(choice).optional(),
      }),
    )
    .nullish(),
});
const created = offers.extend({ sessionId: z.string() });

export interface Session extends z.infer<typeof offers> {
  id: string;
  loaded: boolean;
  /** In US dollars. Agents report the cost of the whole session, and this part has been counted. */
  earlierCost: number;
}

async function loadSession(agent: ClientContext, call: AgentCall): Promise<Session | undefined> {
  const earlier = earlierConversation(call);
  if (!earlier) return undefined;
  const { session: id, totals } = earlier;
  try {
    const response = await agent.request('session/load', { sessionId: id, cwd: call.cwd, mcpServers: [] });
    return { ...offers.parse(response ?? {}), id, loaded: true, earlierCost: totals.cost ?? 0 };
  } catch (error) {
    if (!(error instanceof RequestError) || error.code === AUTH_REQUIRED) throw error;
    call.log(`Starting afresh, as the earlier session cannot be loaded: ${error.message}\n`);
    return undefined;
  }
}

export async function openSession(agent: ClientContext, call: AgentCall, canLoad: boolean): Promise<Session> {
  const earlier = canLoad && (await loadSession(agent, call));
  if (earlier) return earlier;
  const { sessionId, ...offered } = created.parse(
    await agent.request('session/new', { cwd: call.cwd, mcpServers: [] }),
  );
  return { ...offered, id: sessionId, loaded: false, earlierCost: 0 };
}
