import type { Project } from '../../../operations/project.ts';
import type { AnswerOf, InputOf, OperationName } from '../../api/operations.ts';
import type { Background } from '../background.ts';

/** What an operation works on. */
export interface Hive {
  project: Project;
  background: Background;
  /** The most of a log or a diff that one answer may hold, where the client takes less than HTTP does. */
  maxPiece?: number;
  /** The client is an agent, which may give no approval. */
  isAgent?: true;
}

export type Handlers = {
  [Name in OperationName]: (hive: Hive, input: InputOf<Name>) => AnswerOf<Name> | Promise<AnswerOf<Name>>;
};

/** `fetched` is one longer than `limit` if there is a further page. */
export function pageOf<Item extends { id: string }>(
  fetched: Item[],
  limit: number,
): { items: Item[]; next: string | null } {
  const items = fetched.slice(0, limit);
  return { items, next: fetched.length > limit ? (items.at(-1)?.id ?? null) : null };
}
