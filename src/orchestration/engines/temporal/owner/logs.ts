import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { logFileOf } from '../../../../steps/log.ts';
import type { EngineContext } from '../../run-context.ts';

export function logSize({ project, spec }: EngineContext, key: string): number {
  return statSync(logFileOf(project.logsFolder, spec.id, key), { throwIfNoEntry: false })?.size ?? 0;
}

/** Adds what is new in a part of a worker's log. Parts overlap, and one that would leave a gap is dropped. */
export function extendLog(context: EngineContext, key: string, { at, text }: { at: number; text: string }): void {
  const known = logSize(context, key) - at;
  const bytes = Buffer.from(text);
  if (known < 0 || known >= bytes.length) return;
  const file = logFileOf(context.project.logsFolder, context.spec.id, key);
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, bytes.subarray(known));
}
