// Keeps a long-running command up while something else uses it.

import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeExit, type Finished } from '../../base/process/run.ts';
import { formatDuration } from '../../base/text/duration.ts';
import { withoutLibraryFrames } from '../../base/text/frames.ts';
import { plain } from '../../base/text/plain.ts';
import { SetupError } from '../../core/errors.ts';
import type { AppContext, Place } from './context.ts';

const MAX_START_MS = 180_000;
const POLL_MS = { port: 25, command: 150 };
/** A database that is killed leaves its shared memory behind, and may lose what it has not written. */
const GRACE_MS = 10_000;
const KEPT_CHARACTERS = 30_000;
const OUTPUT_LINES = 25;
const PASS_THE_PORT =
  ' Unless the program reads that variable, give it the port in the command, as in --port $HIVE_PORT.';

export interface Server {
  /** As in 'The service "db"'. */
  label: string;
  start: string;
  ready?: string;
  port: number;
}

/** The end of an output, where the error stands. */
export function lastWordsOf(output: string): string {
  const lines = withoutLibraryFrames(plain(output)).trim().split('\n');
  return lines
    .slice(-OUTPUT_LINES)
    .map((line) => line.slice(0, 400))
    .join('\n');
}

async function isListening(port: number): Promise<boolean> {
  // Some servers take "localhost" for ::1, and others for 127.0.0.1.
  const socket = connect({ host: 'localhost', port, autoSelectFamily: true });
  const [attempt] = await Promise.allSettled([once(socket, 'connect')]);
  socket.destroy();
  return attempt.status === 'fulfilled';
}

/** It changes as the server runs. */
interface ServerState {
  /** The end of what it has printed. */
  output: string;
  end?: Finished;
}

function failureOf({ label, start, ready }: Server, { end, output }: ServerState, limit: number): SetupError {
  const how = end ? describeExit(end) : `was stopped after ${formatDuration(limit)},`;
  const awaited = ready ? `"${ready}" passed` : 'it listened on $HIVE_PORT';
  const lacksPort = !end && !ready && !start.includes('PORT');
  const hint = (end?.code === 0 ? ' It must stay in the foreground.' : '') + (lacksPort ? PASS_THE_PORT : '');
  return new SetupError(
    `${label} did not start: "${start}" ${how} before ${awaited}.${hint}\n${lastWordsOf(output)}`.trim(),
  );
}

/** Throws `SetupError` if the server does not become ready. */
export async function withServer<Result>(
  context: AppContext,
  { directory: cwd, env: variables }: Place,
  server: Server,
  use: (state: ServerState, ended: Promise<void>) => Promise<Result>,
): Promise<Result> {
  const { start, ready, port } = server;
  const env = { ...variables, HIVE_PORT: String(port) };
  const stop = new AbortController();
  const signal = AbortSignal.any([context.signal, stop.signal]);
  const state: ServerState = { output: '' };
  function onOutput(text: string): void {
    state.output = (state.output + text).slice(-KEPT_CHARACTERS);
    context.log(text);
  }

  async function isReady(patience: AbortSignal): Promise<boolean> {
    if (!ready) return isListening(port);
    return (await context.run({ command: ready, cwd, env, signal: AbortSignal.any([signal, patience]) })).code === 0;
  }

  async function untilReady(): Promise<void> {
    const limit = Math.min(context.timeMs, MAX_START_MS);
    const patience = AbortSignal.timeout(limit);
    while (!state.end && !patience.aborted) {
      if ((await isReady(patience)) && !state.end) return;
      await sleep(ready ? POLL_MS.command : POLL_MS.port, undefined, { signal });
    }
    throw failureOf(server, state, limit);
  }

  context.log(`$ ${start}\n`);
  const running = context.run({ command: start, cwd, env, signal, onOutput, graceMs: GRACE_MS }).then((end) => {
    state.end = end;
  });
  // An error of the launch itself ends the wait, and is thrown below.
  running.catch(() => stop.abort());
  try {
    await untilReady();
    return await use(state, running);
  } finally {
    stop.abort();
    await running;
    context.signal.throwIfAborted();
  }
}
