import { formatDuration } from '../../../base/text/duration.ts';
import type { CheckContext } from '../context.ts';

const LONG_SILENCE_MS = 3 * 60_000;
const UPDATES = 10;
const SHORTEST_INTERVAL_MS = 2000;

/** Tells how far `work` is by the clock, measured against the time that it usually takes. */
export async function withProgress<Result>(
  { activity }: Pick<CheckContext, 'activity'>,
  what: string,
  usualMs: number | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  activity(usualMs === undefined ? what : `usually ${formatDuration(usualMs)}: ${what}`);
  if (usualMs === undefined) return work();
  const start = performance.now();
  const tell = (): void => {
    const percent = Math.round(((performance.now() - start) / usualMs) * 100);
    activity(`${percent < 100 ? `${percent}% of` : 'past'} the usual ${formatDuration(usualMs)}: ${what}`);
    if (percent >= 100) clearInterval(timer);
  };
  const timer = setInterval(tell, Math.max(SHORTEST_INTERVAL_MS, usualMs / UPDATES));
  return work().finally(() => clearInterval(timer));
}

/** Tells the user once if `work` goes for minutes without a call of `onOutput`. */
export function withSilenceNotice<Result>(
  { notice }: Pick<CheckContext, 'notice'>,
  what: string,
  work: (onOutput: () => void) => Promise<Result>,
): Promise<Result> {
  const timer = setTimeout(() => {
    clearTimeout(timer);
    notice(
      `${what} has printed nothing for ${formatDuration(LONG_SILENCE_MS)}, and may hang. \`hive logs\` shows its last words.`,
    );
  }, LONG_SILENCE_MS);
  return work(() => timer.refresh()).finally(() => clearTimeout(timer));
}
