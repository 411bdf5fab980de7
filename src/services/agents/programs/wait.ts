const UNIT_MS: Record<string, number> = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|mil|[smhd])[a-z]*/gi;
const LEAD = /\b(?:try again|retry(?:ing)?|resets?) (?:in|after) ~?/;
const DURATION = new RegExp(`${LEAD.source}((?:${AMOUNT.source}(?:,| and)? ?)+|less than a minute)`, 'i');
const CLOCK = /\btry again at (?:([a-z]{3}) (\d+)\w*, (\d{4}) )?(\d+):(\d\d)\s?([AP])M/i;

function durationIn(message: string): number | undefined {
  const text = DURATION.exec(message)?.[1]?.replace('less than a minute', '1m');
  if (!text) return undefined;
  const parts = [...text.matchAll(AMOUNT)].map(
    ([, amount, unit = '']) => Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0),
  );
  return Math.ceil(parts.reduce((total, ms) => total + ms));
}

/** Codex gives a time in this machine's zone, with a date unless it is today's. */
function timeUntilClock(message: string, now: Date): number | undefined {
  const [, month, day, year, hour, minute, half] = CLOCK.exec(message) ?? [];
  if (!half) return undefined;
  const time = month ? new Date(`${month} ${day}, ${year}`) : new Date(now);
  // The message drops the seconds, so the limit is over only at the end of that minute.
  time.setHours((Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0), Number(minute) + 1, 0, 0);
  if (!month && time < now) time.setDate(time.getDate() + 1);
  return Number.isNaN(time.getTime()) ? undefined : Math.max(0, time.getTime() - now.getTime());
}

/** The wait in milliseconds that an error names, such as "try again in 2 days 3 hours" or "at 2:37 PM". */
export function waitIn(message: string, now: Date = new Date()): number | undefined {
  return durationIn(message) ?? timeUntilClock(message, now);
}
