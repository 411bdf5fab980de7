import { useMemo, useSyncExternalStore } from 'react';

/** A remark on a line of a candidate, not yet sent. */
export interface LineComment {
  commit: string;
  path: string;
  /** In the candidate, or for a removed line in what it is compared with. */
  line: number;
  isRemoved: boolean;
  code: string;
  text: string;
}

export type Spot = Omit<LineComment, 'text'>;

/** A removed line's number depends on what the candidate is compared with, so its code tells it from another. */
export function isAt(one: Spot, { commit, path, line, isRemoved, code }: Spot): boolean {
  return (
    one.commit === commit &&
    one.path === path &&
    one.line === line &&
    one.isRemoved === isRemoved &&
    (!isRemoved || one.code === code)
  );
}

function subscribe(listener: () => void): () => void {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

export interface Comments {
  all: LineComment[];
  /** Replaces the comment at that spot. Without a text it removes it. */
  put(spot: Spot, text?: string): void;
  clear(): void;
}

/** The browser keeps them until they are sent, since a review may take more than one sitting. */
export function useComments(run: string): Comments {
  const key = `comments ${run}`;
  const stored = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  return useMemo(() => {
    const parse = (json: string | null): LineComment[] => JSON.parse(json ?? '[]');
    const others = (spot: Spot): LineComment[] => parse(localStorage.getItem(key)).filter((one) => !isAt(one, spot));
    function store(comments: LineComment[]): void {
      if (comments.length > 0) localStorage.setItem(key, JSON.stringify(comments));
      else localStorage.removeItem(key);
      // The browser tells only the other tabs.
      dispatchEvent(new Event('storage'));
    }
    return {
      all: parse(stored),
      put: (spot, text) => store([...others(spot), ...(text ? [{ ...spot, text }] : [])]),
      clear: () => store([]),
    };
  }, [key, stored]);
}

const LONGEST_QUOTE = 200;

/** For the agents. Each quotes its line, whose number may have changed by the time that they read it. */
function describeComments(comments: LineComment[], latest: string | null): string {
  const paragraphs = comments.map(({ commit, path, line, isRemoved, code, text }) => {
    const where = [isRemoved && 'a removed line', commit !== latest && `in the candidate ${commit.slice(0, 8)}`];
    const heading = [`${path}:${line}`, ...where.filter(Boolean)].join(', ');
    return `${heading}\n> ${code.trim().slice(0, LONGEST_QUOTE)}\n${text}`;
  });
  const files = [...new Set(comments.map(({ path }) => path))];
  return [
    `Address the comments on ${files.length > 2 ? `${files.length} files` : files.join(' and ')}`,
    ...paragraphs,
  ].join('\n\n');
}

/** A message with the comments below it. Empty if there is neither. */
export function withComments(message: string | undefined, comments: LineComment[], latest: string | null): string {
  return [message, comments.length > 0 && describeComments(comments, latest)].filter(Boolean).join('\n\n');
}
