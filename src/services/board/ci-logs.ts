// The logs of the CI jobs that last sent a task back. They are no comments, since those become part of the receipt.

import type { State } from '../../base/store/state.ts';

const PREFIX = 'ci-logs/';

export function storeCiLogs(state: State, task: string, logs: string[]): void {
  state.setWithin(PREFIX, task, logs, { entries: 100, bytes: 4_000_000 });
}

export function ciLogsOf(state: State, task: string): string[] {
  return state.get<string[]>(`${PREFIX}${task}`) ?? [];
}
