import type { ReactNode } from 'react';
import { groupAttention } from '../../../src/base/text/attention.ts';
import type { Brief as Words } from '../../../src/base/text/brief.ts';
import { List } from '../parts/List.tsx';
import { Place, type Subject } from './Findings.tsx';

/** The others of a kind are folded away, so that the brief fits a screen. */
const ITEMS_OF_A_KIND = 3;

interface BriefProps {
  brief: Omit<Words, 'headline'>;
  about?: Subject;
}

function Items({ items, about }: { items: Words['attention']; about?: Subject }): ReactNode {
  const item = ({ file, line, message }: Words['attention'][number]): ReactNode => (
    <span className="text">
      {file && <Place place={{ file, line }} about={about} />} {message}
    </span>
  );
  return <List items={items.map(item)} />;
}

export function Brief({ brief: { changed, proved, attention, notChecked }, about }: BriefProps): ReactNode {
  return (
    <>
      {changed && <p>Changed: {changed}</p>}
      {groupAttention(attention, ITEMS_OF_A_KIND).map(({ kind, title, advice, items, more }) => (
        <section key={kind} className="callout warn" aria-label={title}>
          <strong>{title}</strong>: {advice}
          <Items items={items} about={about} />
          {more > 0 && (
            <details>
              <summary>{more} more</summary>
              <Items items={attention.filter((item) => item.kind === kind).slice(-more)} about={about} />
            </details>
          )}
        </section>
      ))}
      {Object.entries({ Proved: proved, 'Not checked': notChecked }).map(
        ([title, sentences]) =>
          sentences.length > 0 && (
            <section key={title} aria-label={title}>
              <strong>{title}</strong>
              <div className="text">
                <List items={sentences} />
              </div>
            </section>
          ),
      )}
    </>
  );
}
