import { formatDuration } from '../../base/text/duration.ts';
import type { Failed } from '../../core/outcome.ts';
import { type AgentCall, DEFAULT_PATIENCE_MS } from './agent.ts';

/** An activity shows only on a terminal, so a log needs this to explain the wait. One stray error is not worth it. */
export function noticeRetries(call: AgentCall, { kind }: Failed, errorsInARow: number): void {
  if (errorsInARow !== 2 && kind !== 'rate_limit') return;
  const trouble = kind === 'rate_limit' ? 'is rate-limited' : 'gets errors from its provider';
  const limit = formatDuration(call.patienceMs ?? DEFAULT_PATIENCE_MS);
  call.notice?.(`It ${trouble} and is retrying. Hive waits for that up to ${limit} (limits.patience).`);
}
