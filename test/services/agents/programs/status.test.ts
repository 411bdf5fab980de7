import { expect, test } from 'vitest';
import { errorFailure } from '../../../../src/services/agents/programs/status.ts';

test.for([
  ['unexpected status 401 Unauthorized: Invalid API key', 'auth', undefined],
  ['Authentication failed (provider returned HTTP 403).', 'auth', undefined],
  ['{"error":{"code":400,"message":"API key not valid. Please pass a valid API key."}}', 'auth', undefined],
  ['exceeded retry limit, last status: 429 Too Many Requests', 'rate_limit', undefined],
  ['Error code: 429 - Please try again in 1.5s.', 'rate_limit', 1500],
  ['status 429: retry after 250ms', 'rate_limit', 250],
  ['status 400: Your credit balance is too low', 'rate_limit', undefined],
  ['status 402: Payment required', 'rate_limit', undefined],
  ['status 500: request 401 of the batch failed', 'provider', undefined],
  ['connection refused at 127.0.0.1:429', 'provider', undefined],
])('%s is %s', ([message, kind, retryAfterMs]) => {
  expect(errorFailure(message)).toEqual({ outcome: 'failed', kind, message, retryAfterMs });
});
