import { QUARTER_HOUR_MS } from '../../base/store/history.ts';

const DAY_MS = 24 * 3_600_000;

/** Today and the days before it, as they are counted in a time zone. */
export interface Period {
  /** The midnight with which it begins. */
  since: number;
  /** The date of a moment, as 2031-12-24. */
  dayOf(time: number): string;
}

/** Without a time zone it takes this machine's. */
export function lastDays(days: number, timeZone?: string): Period {
  // Swedish dates have the form of ISO 8601.
  const { format: dayOf } = new Intl.DateTimeFormat('sv', { timeZone });
  const utcMidnight = Date.parse(dayOf(Date.now())) - (days - 1) * DAY_MS;
  const first = new Date(utcMidnight).toISOString().slice(0, 10);
  let since = utcMidnight - DAY_MS;
  while (dayOf(since) < first) since += QUARTER_HOUR_MS;
  return { since, dayOf };
}
