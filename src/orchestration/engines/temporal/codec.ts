import type { DataConverter } from '@temporalio/client';
import * as z from 'zod';
import { type Depot, refOf } from './depot.ts';
import { shelved } from './messages.ts';
import { runOf } from './queues.ts';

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
 * Temporal retries a codec that fails without a word, hence `onFailure`.
 */
export function parcelCodec(depot: Depot, onFailure: (error: unknown) => void): Codec {
  function tell(error: unknown): never {
    onFailure(error);
    throw error;
  }
  async function encode(payload: Payload, workflowId: string | undefined): Promise<Payload> {
    const isLarge = (payload.data?.length ?? 0) > MAX_INLINE_BYTES;
    if (!isLarge || textOf(payload.metadata?.encoding) !== JSON_TEXT) return payload;
    const commit = await depot.pack(textOf(payload.data));
    const parcel = { commit, ref: refOf(runOf(z.string().parse(workflowId)), 'payloads', commit) };
    await depot.push(parcel);
    return payloadOf(ON_THE_REMOTE, JSON.stringify(parcel));
  }
  async function decode(payload: Payload): Promise<Payload> {
    if (textOf(payload.metadata?.encoding) !== ON_THE_REMOTE) return payload;
    return payloadOf(JSON_TEXT, await depot.unpack(shelved.parse(JSON.parse(textOf(payload.data)))));
  }
  return {
    encode: (payloads, context) =>
      Promise.all(payloads.map((payload) => encode(payload, context?.workflowId))).catch(tell),
    decode: (payloads) => Promise.all(payloads.map(decode)).catch(tell),
  };
}
