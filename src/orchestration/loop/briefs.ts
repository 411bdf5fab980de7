import { clip, firstLine } from '../../base/text/clip.ts';
import { bullets } from '../../base/text/findings.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Board } from '../../services/board/board.ts';
import type { Task } from '../../services/board/task.ts';

const LISTED = 40;

/** For the pm: what is done and what is not. */
export function briefOfBoard(board: Board): string {
  const line = ({ title, state, fix, body }: Task): string =>
    `${firstLine(title, 200)} (${state})${fix ? `: ${clip(body, 300).replace(/\s+/g, ' ')}` : ''}`;
  const done = bullets(board.lastDone(LISTED).map(({ title }) => firstLine(title, 200)));
  const unfinished = bullets(board.unfinished(LISTED).map(line));
  return `Done, newest first:\n${done || 'nothing'}\n\nFailed or waiting:\n${unfinished || 'nothing'}`;
}

/** For the reflector: how the cycle's runs went. */
export function briefOfRuns(results: RunResult[]): string {
  const accounts = results.map(({ title, status, steps }) => {
    const troubles = steps.flatMap(({ phase, message }) => (message ? `${phase}: ${clip(message, 400)}` : []));
    return `${title}: ${status}\n${bullets(troubles)}`.trim();
  });
  return clip(accounts.join('\n\n'), 20_000);
}
