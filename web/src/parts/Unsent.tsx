// What a form could not say or keep itself, because it left the page when its run or task moved on.

import { type ReactNode, useSyncExternalStore } from 'react';

interface Notice {
  id: number;
  message: string;
  /** What had been typed. */
  texts: string[];
}

let notices: Notice[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function show(next: Notice[]): void {
  notices = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function tellUnsent(message: string, texts: string[] = []): void {
  show([...notices, { id: ++lastId, message, texts }]);
}

/** It lies over the page, so that it moves nothing. */
export function Unsent(): ReactNode {
  return (
    <div className="notices stack">
      {useSyncExternalStore(subscribe, () => notices).map(({ id, message, texts }) => (
        <div key={id} className="callout bad stack" role="alert">
          <p className="text">{message}</p>
          {texts.length > 0 && <pre className="text scrolls">{texts.join('\n\n')}</pre>}
          <button type="button" className="end" onClick={() => show(notices.filter((one) => one.id !== id))}>
            Dismiss
          </button>
        </div>
      ))}
    </div>
  );
}
