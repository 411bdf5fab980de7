import { attentionAsText } from '../../base/text/attention.ts';
import { clip, firstLine } from '../../base/text/clip.ts';
import { bullets, describeFindings } from '../../base/text/findings.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { BoardStore } from '../../services/board/store.ts';
import type { Task } from '../../services/board/task.ts';

const LISTED = 40;

function withAttention({ runs }: BoardStore, { id, title }: Task): string {
  const attention = runs.list({ task: id, limit: 1 })[0]?.attention ?? [];
  return [firstLine(title, 200), clip(attentionAsText(attention, 3), 1500).replace(/^(?=.)/gm, '  ')]
    .filter(Boolean)
    .join('\n');
}

/** For the pm: what is done, what that left open, and what is not done. */
export function accountOfBoard(store: BoardStore): string {
  const line = ({ title, state, fix, body }: Task): string =>
    `${firstLine(title, 200)} (${state})${fix ? `: ${clip(body, 300).replace(/\s+/g, ' ')}` : ''}`;
  const done = clip(bullets(store.board.lastDone(LISTED).map((task) => withAttention(store, task))), 20_000);
  const unfinished = bullets(store.board.unfinished(LISTED).map(line));
  return `Done, newest first:\n${done || 'nothing'}\n\nFailed or waiting:\n${unfinished || 'nothing'}`;
}

/** For the reflector: how the cycle's runs went, with the errors behind each setback. */
export function accountOfRuns({ history }: BoardStore, results: RunResult[]): string {
  const accounts = results.map(({ id, title, status }) => {
    const troubles = history.find(id, 'step.finished').flatMap(({ phase, outcome }) => {
      if (outcome.outcome === 'passed') return [];
      const errors = outcome.outcome === 'rejected' ? describeFindings(outcome.findings) : '';
      return `${phase}: ${clip(outcome.message, 400)}\n${clip(errors, 1500)}`.trim().replaceAll('\n', '\n  ');
    });
    return `${title}: ${status}\n${bullets([...new Set(troubles)])}`.trim();
  });
  return clip(accounts.join('\n\n'), 20_000);
}

/** For a builder: the tasks that are being built beside its own. */
export function accountOfOthers({ board }: BoardStore, own: Task): string {
  const others = board.inState('active', LISTED).filter(({ id }) => id !== own.id);
  return bullets(
    others.map(({ title, body }) =>
      `${firstLine(title, 200)}: ${firstLine(body.replace(/\s+/g, ' '), 400)}`.replace(/: $/, ''),
    ),
  );
}
