import type { ReactNode } from 'react';
import { useParameter } from './parameter.ts';

/** Keeps its words in the address, as `search`. */
export function SearchField({ label, placeholder }: { label: string; placeholder: string }): ReactNode {
  const [search = '', setSearch] = useParameter('search');
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      value={search}
      onChange={({ target }) => setSearch(target.value)}
    />
  );
}
