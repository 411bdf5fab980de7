import type { ReactNode } from 'react';
import { ZodError } from 'zod';
import { isUnreachable, type Pages } from '../api.ts';

export function sentenceFor(error: Error): string {
  if (isUnreachable(error)) return 'The server does not answer. Start it with "hive dashboard", then try again.';
  return error instanceof ZodError ? 'The server is another version of Hive than this page. Reload.' : error.message;
}

export function Trouble({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <p className="callout bad text" role="alert">
        {sentenceFor(error)}
      </p>
    )
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null };
  children(data: Data): ReactNode;
}

/** What was read stays while the server is away, which the shell shows. */
export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>): ReactNode {
  if (data === undefined) return error ? <Trouble error={error} /> : <div className="loading" aria-busy="true" />;
  return (
    <>
      <Trouble error={isUnreachable(error) ? null : error} />
      {children(data)}
    </>
  );
}

interface PagedProps<Item> {
  query: Pages<Item>;
  empty: ReactNode;
  children(items: Item[]): ReactNode;
}

export function Paged<Item>({ query, empty, children }: PagedProps<Item>): ReactNode {
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          {pages[0]?.items.length ? children(pages.flatMap(({ items }) => items)) : empty}
          {query.hasNextPage && (
            <button type="button" className="more" onClick={() => query.fetchNextPage()}>
              Show more
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
