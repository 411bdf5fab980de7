import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientContext, RequestError } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { messageOf } from '../../../core/errors.ts';

export const AUTH_REQUIRED = -32000;
/** A method that takes longer is waiting for a person in a browser. */
const SIGN_IN_MS = 20_000;

export const authMethods = z.array(z.object({ id: z.string(), type: z.string().nullish() })).catch([]);

function refusal(message: string): RequestError {
  return new RequestError(AUTH_REQUIRED, message);
}

/** Hive does not guess among several: Gemini CLI, for one, drops its stored login when it is given another method. */
function chooseMethod(
  offered: z.infer<typeof authMethods>,
  configured: string | undefined,
  cause: RequestError,
): string {
  // A terminal method is a command for a person to run.
  const ids = offered.filter(({ type }) => type !== 'terminal').map(({ id }) => id);
  const chosen = configured ?? (ids.length === 1 ? ids[0] : undefined);
  if (chosen && ids.includes(chosen)) return chosen;
  if (ids.length === 0) throw cause;
  throw refusal(`${cause.message} (or set "authMethod" in hive.yaml to one of: ${ids.join(', ')})`);
}

/** Does `work`. If the agent asks for authentication first, authenticates and does it again. */
export async function withAuthentication<Result>(
  agent: ClientContext,
  offered: z.infer<typeof authMethods>,
  configured: string | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof RequestError) || error.code !== AUTH_REQUIRED) throw error;
    const methodId = chooseMethod(offered, configured, error);
    const problem = await Promise.race([
      agent.request('authenticate', { methodId }).then(() => undefined, messageOf),
      sleep(SIGN_IN_MS, 'it did not finish without a person', { ref: false }),
    ]);
    if (problem !== undefined) throw refusal(`The method "${methodId}" failed: ${problem}`);
    return work();
  }
}
