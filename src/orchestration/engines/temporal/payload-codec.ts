import type { DataConverter } from '@temporalio/client';
import * as z from 'zod';
import { type GitTransport, refOf } from './git-transport.ts';
import { remoteCommitSchema } from './messages.ts';
import { runOf } from './protocol.ts';

type Codec = NonNullable<DataConverter['payloadCodecs']>[number];
type Payload = Parameters<Codec['encode']>[0][number];

const MAX_INLINE_BYTES = 48_000;
const ON_THE_REMOTE = 'json/hive-parcel';
const JSON_TEXT = 'json/plain';

function payloadOf(encoding: string, json: string): Payload {
  return { metadata: { encoding: Buffer.from(encoding) }, data: Buffer.from(json) };
}

function textOf(bytes: Uint8Array | null | undefined): string {
  return Buffer.from(bytes ?? []).toString();
}

/**
 * Leaves a long task, reply or list of findings on the git remote, and only its address in the history.
 * Temporal silently retries a codec that fails, so the listeners are told of each failure.
 */
export function payloadCodec(transport: GitTransport, failureListeners: Set<(error: unknown) => void>): Codec {
  function tell(error: unknown): never {
    for (const listener of failureListeners) listener(error);
    throw error;
  }
  async function encode(payload: Payload, workflowId: string | undefined): Promise<Payload> {
    const isLarge = (payload.data?.length ?? 0) > MAX_INLINE_BYTES;
    if (!isLarge || textOf(payload.metadata?.encoding) !== JSON_TEXT) return payload;
    const commit = await transport.commitJson(textOf(payload.data));
    const ref = refOf(runOf(z.string().parse(workflowId)), 'payloads', commit);
    return payloadOf(ON_THE_REMOTE, JSON.stringify(await transport.push({ commit, ref })));
  }
  async function decode(payload: Payload): Promise<Payload> {
    if (textOf(payload.metadata?.encoding) !== ON_THE_REMOTE) return payload;
    return payloadOf(JSON_TEXT, await transport.fetchJson(remoteCommitSchema.parse(JSON.parse(textOf(payload.data)))));
  }
  return {
    encode: (payloads, context) =>
      Promise.all(payloads.map((payload) => encode(payload, context?.workflowId))).catch(tell),
    decode: (payloads) => Promise.all(payloads.map(decode)).catch(tell),
  };
}
