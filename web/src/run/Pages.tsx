import { type ReactNode, useState } from 'react';
import { describePage } from '../../../src/base/text/pages.ts';
import { differingPages, nameOfPage } from '../../../src/core/pages.ts';
import type { Page, Pictures } from '../../../src/core/schemas/pages.ts';
import type { RunDetail } from '../api.ts';
import { Choices } from '../parts/Choices.tsx';
import { Card } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';

function Picture({ file, name, opacity }: { file: string | null; name: string; opacity?: number }): ReactNode {
  const [missing, setMissing] = useState<string>();
  if (!file) return <p className="muted hint">{name}: there is no picture.</p>;
  if (missing === file) return <p className="muted hint">{name}: the picture was cleaned away.</p>;
  return (
    <img
      src={`/pictures/${file.split(/[\\/]/).at(-1)}`}
      alt={name}
      style={{ opacity }}
      onError={() => setMissing(file)}
    />
  );
}

function Overlaid({ before, after }: Pictures): ReactNode {
  const [share, setShare] = useState(50);
  return (
    <>
      <label className="row">
        Before
        <input
          type="range"
          aria-label="From before to after"
          value={share}
          onChange={({ target }) => setShare(Number(target.value))}
        />
        After
      </label>
      <div className="pictures overlaid">
        <Picture file={before} name="Before" />
        <Picture file={after} name="After" opacity={share / 100} />
      </div>
    </>
  );
}

function Comparison({ pictures, view }: { pictures: Pictures; view: string }): ReactNode {
  if (view === 'overlaid') return <Overlaid {...pictures} />;
  const shown =
    view === 'difference' ? { Difference: pictures.difference } : { Before: pictures.before, After: pictures.after };
  return (
    <div className="pictures">
      {Object.entries(shown).map(([name, file]) => (
        <figure key={name}>
          <figcaption className="muted">{name}</figcaption>
          <Picture file={file} name={name} />
        </figure>
      ))}
    </div>
  );
}

/** The pages that differ come first, and the others start folded. */
export function Pages({ run }: { run: RunDetail }): ReactNode {
  const [view = '', setView] = useParameter('view');
  const [width = '', setWidth] = useParameter('width');
  const pages = run.proof?.pages ?? [];
  const comparisonOf = (page: Page): ReactNode => (
    <Comparison pictures={width === 'phone' ? page.phone : page} view={view} />
  );
  const differing = differingPages(pages);
  return (
    <>
      <div className="row">
        <Choices
          label="View"
          choices={[
            ['', 'Side by side'],
            ['overlaid', 'Overlaid'],
            ['difference', 'Difference'],
          ]}
          chosen={view}
          onChoose={setView}
        />
        <Choices
          label="Width"
          choices={[
            ['', 'Desktop'],
            ['phone', 'Phone'],
          ]}
          chosen={width}
          onChoose={setWidth}
        />
      </div>
      {differing.map((page) => (
        <Card key={nameOfPage(page)} title={describePage(page)}>
          {comparisonOf(page)}
        </Card>
      ))}
      {pages
        .filter((page) => !differing.includes(page))
        .map((page) => (
          <details key={nameOfPage(page)} className="card padded">
            <summary>{describePage(page)}</summary>
            {comparisonOf(page)}
          </details>
        ))}
    </>
  );
}
