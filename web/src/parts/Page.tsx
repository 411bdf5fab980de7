import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';

interface PageProps {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Hive`;
    scrollTo(0, 0);
  }, [title]);
  return (
    <>
      <header className="page-head">
        <div>
          <h1>{title}</h1>
          <div className="row muted">{about}</div>
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function Card({ title, tone = '', children }: { title: string; tone?: string; children: ReactNode }): ReactNode {
  return (
    <section className={`card padded ${tone}`} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Empty({ Icon, title, children }: { Icon: LucideIcon; title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h3>{title}</h3>
      <p className="muted">{children}</p>
    </div>
  );
}
