import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { HiveEvent } from '../../core/schemas/timeline.ts';
import type { OwnBoard } from '../../operations/own-phases.ts';
import {
  type AnswerOf,
  API_ROOT,
  OPERATION_NAMES,
  OPERATIONS,
  type OperationName,
  type RequestOf,
} from './operations.ts';
import { event, problem } from './schemas.ts';

export type { HiveEvent } from '../../core/schemas/timeline.ts';
export type { Run, RunDetail, Task } from './schemas.ts';

const RECONNECT_MS = 1000;

/** The server answered, and said no. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface Notes {
  getItem(name: string): string | null;
  setItem(name: string, value: string): void;
  removeItem(name: string): void;
}

export interface ClientOptions {
  /** As `hive serve` prints it. */
  url: string;
  /** By default the one in the address. */
  token?: string;
  /** Where it notes the requests that got no answer, such as a page's `sessionStorage`. By default in memory. */
  unanswered?: Notes;
}

export interface Watch {
  /** Ends the watch. */
  signal: AbortSignal;
  /** An event's id. Without it, only what happens from now on is told. */
  after?: number;
  onEvent?(event: HiveEvent): void;
  /** Something stored may have changed, such as the board. */
  onChange?(): void;
  onConnection?(isUp: boolean): void;
}

type Calls = {
  [Name in OperationName]: (
    ...request: Record<string, never> extends RequestOf<Name> ? [RequestOf<Name>?] : [RequestOf<Name>]
  ) => Promise<AnswerOf<Name>>;
};

export interface Client extends Calls {
  /** Reconnects by itself and misses no event. It rejects if the server refuses it, or a listener throws. */
  watch(watch: Watch): Promise<void>;
  /** For `runPhases`. */
  board: OwnBoard;
}

type Send = (
  path: string,
  init: Omit<RequestInit, 'headers'> & { headers: Record<string, string> },
) => Promise<Response>;

function sender({ url, token = new URL(url).searchParams.get('token') ?? '' }: ClientOptions): Send {
  return async (path, init) => {
    const headers = { ...init.headers, authorization: `Bearer ${token}` };
    const response = await fetch(new URL(`${API_ROOT}${path}`, url), { ...init, headers });
    if (response.ok) return response;
    const said = problem.safeParse(await response.json().catch(() => null));
    throw new ApiError(response.status, said.data?.error ?? `The server answered ${response.status}.`);
  };
}

/** These would add a second task, run or comment if they were sent again after their answer was lost. */
const ADDING: OperationName[] = ['createTask', 'commentTask', 'startRun', 'checkChange', 'continueRun', 'tellRun'];

function notesInMemory(): Notes {
  const notes = new Map<string, string>();
  return {
    getItem: (name) => notes.get(name) ?? null,
    setItem: (name, value) => notes.set(name, value),
    removeItem: (name) => notes.delete(name),
  };
}

/** A request that got no answer is sent again under its earlier key, so that the server performs it only once. */
function sendingOnce(send: Send, unanswered: Notes): Send {
  return async (path, init) => {
    const body = String(init.body);
    const name = `unanswered ${path} ${body.length} ${body.slice(0, 10_000)}`;
    const key = unanswered.getItem(name) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
    unanswered.removeItem(name);
    return send(path, { ...init, headers: { ...init.headers, 'idempotency-key': key } }).catch((error: unknown) => {
      if (!(error instanceof ApiError)) unanswered.setItem(name, key);
      throw error;
    });
  };
}

async function call(send: Send, name: OperationName, { id, ...rest }: Record<string, unknown> = {}): Promise<unknown> {
  const { method, path, output } = OPERATIONS[name];
  const target = path.replace('{id}', encodeURIComponent(String(id)));
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)]));
  const response = await (method === 'get'
    ? send(`${target}?${query}`, { headers: {} })
    : send(target, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(rest) }));
  return output.parse(await response.json());
}

/** The messages of one connection. It ends quietly when that is lost. */
async function* listen(send: Send, after: string | undefined, signal: AbortSignal): AsyncGenerator<EventSourceMessage> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  try {
    const { body } = await send('/events', { signal, headers: after ? { 'last-event-id': after } : {} });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    try {
      for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
        parser.feed(piece.value);
        yield* messages.splice(0);
      }
    } finally {
      await reader?.cancel();
    }
  } catch (error) {
    if (error instanceof ApiError) throw error;
  }
}

async function watch(send: Send, { signal, after, onEvent, onChange, onConnection }: Watch): Promise<void> {
  let last = after?.toString();
  function tell(message: EventSourceMessage): void {
    last = message.id ?? last;
    if (message.event === 'ready') onConnection?.(true);
    if (message.event === 'run') onEvent?.(event.parse(JSON.parse(message.data)));
    else onChange?.();
  }
  while (!signal.aborted) {
    for await (const message of listen(send, last, signal)) tell(message);
    if (signal.aborted) return;
    onConnection?.(false);
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

export function createClient(options: ClientOptions): Client {
  const send = sender(options);
  const sendOnce = sendingOnce(send, options.unanswered ?? notesInMemory());
  const calls = Object.fromEntries(
    OPERATION_NAMES.map((name) => [
      name,
      (request?: Record<string, unknown>) => call(ADDING.includes(name) ? sendOnce : send, name, request),
    ]),
  ) as Record<OperationName, unknown> as Calls;
  return {
    ...calls,
    watch: (wish) => watch(send, wish),
    board: {
      createTask: calls.createTask,
      commentTask: (id, text) => calls.commentTask({ id, text }),
      findTask: async (title) => (await calls.listTasks({ title, limit: 1 })).items[0],
    },
  };
}
