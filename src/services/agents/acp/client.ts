import { readFileSync } from 'node:fs';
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
import type { Child } from '../../../base/process/start.ts';
import { failed, passed } from '../../../core/outcome.ts';
import { type AgentCall, type AgentResult, MAX_REPLY_CHARACTERS } from '../agent.ts';
import { authMethods, withAuthentication } from './authenticate.ts';
import { requestFailure, stopFailure } from './failure.ts';
import { askBeforeWriting } from './modes.ts';
import { openSession } from './session.ts';
import { Turn } from './turn.ts';

const initialized = z.object({
  protocolVersion: z.number(),
  authMethods,
  agentCapabilities: z
    .object({
      loadSession: z.boolean().nullish(),
      promptCapabilities: z.object({ image: z.boolean().nullish() }).nullish(),
    })
    .nullish(),
});
const stopped = z.looseObject({ stopReason: z.string() });

/** Some agents end their turn at the first refusal, as if a person would now tell them what to do. */
const NUDGE = 'You may only read and search here. Go on without that tool, and give your reply.';
const MAX_NUDGES = 3;

/** Gives the reason why the agent stopped. */
async function ask(
  agent: ClientContext,
  turn: Turn,
  sessionId: string,
  text: string,
  images: AgentCall['images'] = [],
): Promise<string> {
  const pictures = images.map(({ path, mediaType }) => ({
    type: 'image' as const,
    mimeType: mediaType,
    data: readFileSync(path, 'base64'),
  }));
  const response = stopped.parse(
    await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...pictures] }),
  );
  // The SDK may settle a request before it has handled the updates that came just ahead of the response.
  await drain();
  turn.count(response);
  return response.stopReason;
}

async function prompt(agent: ClientContext, turn: Turn, call: AgentCall, authMethod?: string): Promise<AgentResult> {
  // Hive offers no files and no terminal: the agent works with its own tools.
  const hello = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
  const {
    protocolVersion,
    agentCapabilities,
    authMethods: offered,
  } = initialized.parse(await agent.request('initialize', hello));
  if (protocolVersion !== PROTOCOL_VERSION) {
    return failed('crash', `The agent speaks ACP version ${protocolVersion}, and Hive version ${PROTOCOL_VERSION}.`);
  }
  const canLoad = agentCapabilities?.loadSession === true;
  const session = await withAuthentication(agent, offered, authMethod, () => openSession(agent, call, canLoad));
  if (call.access === 'read') await askBeforeWriting(agent, session);
  if (session.loaded) await turn.replayed();

  turn.begin(session, canLoad);
  const message = (session.loaded && call.sequel) || call.prompt;
  // An agent would run a prompt that starts like one of its commands, and never ask the model.
  const text = /^\s*[/$]/.test(message) ? `Task:\n${message}` : message;
  const images = agentCapabilities?.promptCapabilities?.image ? call.images : [];
  let stopReason = await withAuthentication(agent, offered, authMethod, () =>
    ask(agent, turn, session.id, text, images),
  );
  for (let nudges = 0; nudges < MAX_NUDGES && call.access === 'read' && turn.gaveUp(); nudges++) {
    stopReason = await ask(agent, turn, session.id, NUDGE);
  }

  const refusals = turn.refused === undefined ? undefined : [{ tool: turn.refused }];
  // An agent may call its turn cancelled after a refusal. The phase judges what it has done until then.
  if (stopReason !== 'end_turn' && !(stopReason === 'cancelled' && turn.gaveUp())) return stopFailure(stopReason);
  return passed({ text: turn.text, conversation: turn.conversation(), refusals });
}

/** Holds one prompt turn with the agent. Gives nothing if the agent went away without an answer. */
export async function converse(child: Child, call: AgentCall, authMethod?: string): Promise<AgentResult | undefined> {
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
    const result = await prompt(connection.agent, turn, call, authMethod);
    return turn.text.length > MAX_REPLY_CHARACTERS ? tooLong : result;
  } catch (error) {
    if (error instanceof MessageTooLargeError) return tooLong;
    if (error instanceof RequestError) return { ...requestFailure(error), conversation: turn.conversation() };
    if (error instanceof z.ZodError)
      return failed('bad_reply', `The agent broke the protocol: ${z.prettifyError(error)}`);
    call.log(`The connection to the agent ended: ${error}\n`);
    return undefined;
  } finally {
    connection.close();
  }
}
