import {
  type InfiniteData,
  QueryClient,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { createClient } from '../../src/interfaces/api/client.ts';
import type { AnswerOf } from '../../src/interfaces/api/operations.ts';

export type { ChangedFile } from '../../src/core/schemas/change.ts';
export type { TimedStep, Wait } from '../../src/core/schemas/timeline.ts';
export type { Run, RunDetail, Task } from '../../src/interfaces/api/schemas.ts';
export type { AnswerOf };

/** A process that dies writes nothing, so no event tells of it. */
const RECHECK_MS = 10_000;

/** Moves the token out of the address, which can then be shared. */
function takeToken(): string {
  const url = new URL(location.href);
  const given = url.searchParams.get('token');
  if (given) localStorage.setItem('token', given);
  url.searchParams.delete('token');
  history.replaceState(null, '', url);
  return localStorage.getItem('token') ?? '';
}

export const hive = createClient({ url: location.origin, token: takeToken(), unanswered: sessionStorage });

// The server is on this machine, so the browser's idea of being offline does not count.
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

function refresh(): Promise<void> {
  return queries.invalidateQueries({ queryKey: ['live'] });
}

/** Read again after every change. */
export function useLive<Data>(key: unknown[], read: () => Promise<Data>): UseQueryResult<Data> {
  return useQuery({ queryKey: ['live', ...key], queryFn: read, refetchInterval: RECHECK_MS });
}

export function useRun(id: string): UseQueryResult<AnswerOf<'getRun'>> {
  return useLive(['run', id], () => hive.getRun({ id }));
}

export function useTask(id: string): UseQueryResult<AnswerOf<'getTask'>> {
  return useLive(['task', id], () => hive.getTask({ id }));
}

export function useOverview(): UseQueryResult<AnswerOf<'overview'>> {
  return useLive(['overview'], () => hive.overview());
}

interface Page<Item> {
  items: Item[];
  next: string | null;
}
export type Pages<Item> = UseInfiniteQueryResult<InfiniteData<Page<Item>>>;

export function usePages<Item>(key: unknown[], read: (cursor?: string) => Promise<Page<Item>>): Pages<Item> {
  return useInfiniteQuery({
    queryKey: ['live', ...key],
    queryFn: ({ pageParam }) => read(pageParam || undefined),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
    placeholderData: (earlier) => earlier,
    refetchInterval: RECHECK_MS,
  });
}

export type Action = UseMutationResult<unknown, Error, () => Promise<unknown>>;

const server = new EventTarget();

/** Fetch throws a TypeError when it gets no answer. */
export function isUnreachable(error: Error | null): boolean {
  return error instanceof TypeError;
}

/** Runs what it is given, and keeps whether that is under way or what went wrong. */
export function useAction(): Action {
  const action = useMutation({ mutationFn: (act: () => Promise<unknown>) => act(), onSettled: refresh });
  const { error, reset } = action;
  useEffect(() => {
    if (isUnreachable(error)) server.addEventListener('back', reset);
    return () => server.removeEventListener('back', reset);
  }, [error, reset]);
  return action;
}

export type Connection = 'connecting' | 'live' | 'lost' | 'refused';

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** A hidden tab hangs up, since a browser keeps only six connections to a server. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  const isHidden = useSyncExternalStore(onVisibility, () => document.hidden);
  useEffect(() => {
    if (isHidden) return undefined;
    const over = new AbortController();
    let behind = 0;
    /** One refresh at a time, so that a busy store cannot keep restarting it. */
    async function onChange(): Promise<void> {
      if (behind++ > 0) return;
      while (behind > 0) {
        const seen = behind;
        await refresh();
        behind -= seen;
      }
    }
    function onConnection(isUp: boolean): void {
      setConnection(isUp ? 'live' : 'lost');
      if (!isUp) return;
      server.dispatchEvent(new Event('back'));
      void queries.invalidateQueries({ predicate: ({ state }) => state.status === 'error' });
    }
    hive.watch({ signal: over.signal, onChange, onConnection }).catch(() => setConnection('refused'));
    return () => over.abort();
  }, [isHidden]);
  return connection;
}
