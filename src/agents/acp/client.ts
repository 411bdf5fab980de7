import { Readable, Writable } from 'node:stream';
import { setImmediate as drain } from 'node:timers/promises';
import {
  type ClientContext,
  client,
  MessageTooLargeError,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { failed, passed } from '../../core/outcome.ts';
import type { Child } from '../../process/start.ts';
import { type AgentCall, type AgentResult, MAX_REPLY_CHARACTERS } from '../agent.ts';
import { requestFailure, stopFailure } from './failure.ts';
import { askBeforeWriting } from './modes.ts';
import { conversationOf, openSession } from './session.ts';
import { Turn } from './turn.ts';

const initialized = z.object({
  protocolVersion: z.number(),
  agentCapabilities: z.object({ loadSession: z.boolean().nullish() }).nullish(),
});
const stopped = z.looseObject({ stopReason: z.string() });

async function prompt(agent: ClientContext, turn: Turn, call: AgentCall): Promise<AgentResult> {
  // Hive offers no files and no terminal: the agent works with its own tools.
  const hello = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
  const { protocolVersion, agentCapabilities } = initialized.parse(await agent.request('initialize', hello));
  if (protocolVersion !== PROTOCOL_VERSION) {
    return failed('crash', `The agent speaks ACP version ${protocolVersion}, and Hive version ${PROTOCOL_VERSION}.`);
  }
  const session = await openSession(agent, call, agentCapabilities?.loadSession === true);
  if (call.access === 'read') await askBeforeWriting(agent, session);
  if (session.loaded) await turn.replayed();

  turn.begin(session);
  const question = { sessionId: session.id, prompt: [{ type: 'text', text: call.prompt }] };
  const response = stopped.parse(await agent.request('session/prompt', question));
  // The SDK may settle a request before it has handled the updates that came just ahead of the response.
  await drain();
  turn.end(response);

  if (turn.refused && (call.access === 'write' || !turn.text.trim())) {
    return failed('denied', `The agent could not go on without permission for: ${turn.refused}`);
  }
  if (response.stopReason !== 'end_turn') return stopFailure(response.stopReason);
  const conversation = agentCapabilities?.loadSession ? conversationOf(session.id, call, turn.sessionCost) : undefined;
  return passed({ text: turn.text, conversation });
}

/** Holds one prompt turn with the agent. Gives nothing if the agent went away without an answer. */
export async function converse(child: Child, call: AgentCall): Promise<AgentResult | undefined> {
  const turn = new Turn(call);
  const tooLong = failed('bad_reply', `The reply is longer than the limit of ${MAX_REPLY_CHARACTERS} characters.`);
  const connection = client({ name: 'hive' })
    .onRequest('session/request_permission', ({ params }) => turn.permit(params))
    .onNotification('session/update', ({ params }) => {
      turn.update(params);
      if (turn.text.length > MAX_REPLY_CHARACTERS) connection.close(new MessageTooLargeError(MAX_REPLY_CHARACTERS));
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  try {
    const result = await prompt(connection.agent, turn, call);
    return turn.text.length > MAX_REPLY_CHARACTERS ? tooLong : result;
  } catch (error) {
    if (error instanceof MessageTooLargeError) return tooLong;
    if (error instanceof RequestError) return requestFailure(error);
    if (error instanceof z.ZodError)
      return failed('bad_reply', `The agent broke the protocol: ${z.prettifyError(error)}`);
    call.log(`The connection to the agent ended: ${error}\n`);
    return undefined;
  } finally {
    connection.close();
  }
}
