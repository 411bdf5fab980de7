import { type Exit, type Launch, startProcess } from './start.ts';

const TAIL_CHARACTERS = 16_000;

export interface Job extends Launch {
  /** Written to stdin, which is then closed. */
  input?: string;
  /** Of the output. With `latin1`, each byte is one character. */
  encoding?: 'utf8' | 'latin1';
  /** Gets all output as it comes. The result keeps only the end, so that memory stays bounded. */
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface Finished extends Exit {
  /** The end of stdout and stderr together. */
  tail: string;
  stderrTail: string;
}

/** Runs a process to its end. After an abort it resolves too, once everything is gone: check the signal. */
export async function runProcess(job: Job): Promise<Finished> {
  const child = startProcess(job);
  let tail = '';
  let stderrTail = '';
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding(job.encoding ?? 'utf8').on('data', (text: string) => {
      tail = (tail + text).slice(-TAIL_CHARACTERS);
      if (stream === 'stderr') stderrTail = (stderrTail + text).slice(-TAIL_CHARACTERS);
      job.onOutput?.(text, stream);
    });
  }
  child.stdin.end(job.input ?? '');
  return { ...(await child.exit), tail, stderrTail };
}

export function describeExit({ code, signal }: Exit): string {
  return code === null ? `was ended by ${signal}` : `exited with ${code}`;
}
