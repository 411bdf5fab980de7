import { describeExit, runProcess } from '../../base/process/run.ts';
import { firstLine } from '../../base/text/clip.ts';
import { plain } from '../../base/text/plain.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { LoopContext } from './specs.ts';

const NOTIFY_TIMEOUT_MS = 30_000;

export interface News {
  event: 'landed' | 'failed' | 'needs_person';
  message: string;
  run?: RunResult;
}

/** Calls the user's `notify` command. The news travels in variables and on stdin, never in the command line. */
export async function notify({ project, config }: LoopContext, news: News): Promise<string | undefined> {
  if (!config.notify) return undefined;
  const end = await runProcess({
    command: config.notify,
    cwd: project.root,
    env: { HIVE_EVENT: news.event, HIVE_MESSAGE: firstLine(plain(news.message), 300) },
    input: `${JSON.stringify(news)}\n`,
    signal: AbortSignal.timeout(NOTIFY_TIMEOUT_MS),
  });
  return end.code === 0 ? undefined : `The notify command ${describeExit(end)}. ${firstLine(end.tail, 200)}`;
}
