import { useEffect, useState } from 'react';

export { count } from '../../src/base/text/count.ts';
export { formatDuration } from '../../src/base/text/duration.ts';
export { formatCost, formatSpend } from '../../src/base/text/spend.ts';

export function ago(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

/** The time, renewed at this interval; without one it stands still. */
export function useNow(everyMs?: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = everyMs && setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

/** Keys for lists whose items have no id and may be equal. */
export function numbered<Item>(items: Item[]): [number, Item][] {
  return [...items.entries()];
}
