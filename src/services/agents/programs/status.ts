import { type Failed, failed } from '../../../core/outcome.ts';
import { waitIn } from './wait.ts';

/** Providers that do not use 402 or 429 for an empty account say so in the error, under a status of 400 or 403. */
const OUT_OF_CREDIT = /insufficient[_ ](quota|balance|credits)|credit balance is too low|billing_error/i;
/** Google answers a bad key with 400. */
const BAD_KEY = /API_KEY_INVALID|API key not valid/;

/** Classifies a provider's error. `message` is the text of that error, never of a reply. */
export function statusFailure(status: number | undefined, message: string, retryAfterMs?: number): Failed {
  if (status === 402 || status === 429 || OUT_OF_CREDIT.test(message)) {
    return failed('rate_limit', message, retryAfterMs);
  }
  return failed(status === 401 || status === 403 || BAD_KEY.test(message) ? 'auth' : 'provider', message);
}

const STATUS = /\b(?:status(?: code)?|HTTP|code|error)\W{1,4}([45]\d\d)\b/i;

/** For programs that give the status and the wait only inside the message of an error event. */
export function errorFailure(message: string, status = Number(STATUS.exec(message)?.[1])): Failed {
  return statusFailure(status, message, waitIn(message));
}
