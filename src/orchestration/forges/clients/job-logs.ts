// Finds the step that failed in a whole job's log. The rest is setup and cleanup, which would crowd it out.

import { plain } from '../../../base/text/plain.ts';

/** GitLab's runner follows the time with the number of the stream. */
const TIMESTAMP = /^\uFEFF?(\d{4}-\d\d-\d\dT[\d:]{8})(?:\.\d+)?Z (?:[\da-f]{2}[OE][ +])?/;

/** A terminal shows only what follows a line's last carriage return, as of a progress bar. */
function asShown(line: string): string {
  return plain(line.replace(TIMESTAMP, '').replace(/\r+$/, '').split('\r').at(-1) ?? '');
}

export function actionsStepLog(
  log: string,
  step?: { started_at?: string | null; completed_at?: string | null },
): string {
  const all = log.split('\n');
  // The API gives a step's times in whole seconds, so the neighbouring steps are cut off by their markers.
  const [from, to] = [Date.parse(step?.started_at ?? ''), Date.parse(step?.completed_at ?? '')];
  let time = from;
  const during = all.filter((line) => {
    const stamp = TIMESTAMP.exec(line)?.[1];
    if (stamp) time = Date.parse(`${stamp}Z`);
    return time >= from && time <= to;
  });
  const lines = (during.length > 0 ? during : all).map(asShown);
  const upToError = lines.slice(0, lines.findLastIndex((line) => line.startsWith('##[error]')) + 1 || undefined);
  const start = upToError.findLastIndex((line) => line.startsWith('##[group]Run '));
  return upToError
    .slice(Math.max(start, 0))
    .filter((line) => line !== '##[endgroup]')
    .map((line) => line.replace('##[group]', ''))
    .join('\n');
}

export function gitLabScriptLog(log: string): string {
  const [, script] = log.match(/section_start:\d+:step_script\S*\r([\s\S]*?)(?:section_end:\d+:step_script|$)/) ?? [];
  const shown = (text: string): string[] => text.split('\n').map(asShown).filter(Boolean);
  if (script === undefined) return shown(log).join('\n');
  const verdict = shown(log).findLast((line) => line.startsWith('ERROR: Job failed'));
  return [...shown(script), verdict ?? []].flat().join('\n');
}
