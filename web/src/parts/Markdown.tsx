import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** A path in the repository would lead nowhere on this server, so only web and mail addresses become links. */
function OutsideLink({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!/^(https?|mailto):/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: OutsideLink,
  // Loading a picture would tell its server that the text was read.
  img: ({ src, alt }) => <OutsideLink href={String(src)}>{alt || 'picture'}</OutsideLink>,
};

/** HTML in the text stays text. */
export function Markdown({ children }: { children: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </div>
  );
}
