import type { ReactNode } from 'react';
import { numbered } from '../format.ts';

export function List({ items, as: Tag = 'ul' }: { items: ReactNode[]; as?: 'ul' | 'ol' }): ReactNode {
  return (
    <Tag className="list">
      {numbered(items).map(([key, item]) => (
        <li key={key}>{item}</li>
      ))}
    </Tag>
  );
}
