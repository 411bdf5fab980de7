import { ChartColumn, GitBranch, Inbox, ListChecks, SquareKanban, SunMoon } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { type Connection, useConnection, useOverview } from './api.ts';
import logo from './logo.svg';
import { Unsent } from './parts/Unsent.tsx';

const CONNECTIONS: Record<Connection, { label: string; advice?: string }> = {
  connecting: { label: 'Connecting' },
  live: { label: 'Live' },
  lost: { label: 'Reconnecting', advice: 'The server does not answer. This page goes on by itself once it is back.' },
  refused: { label: 'Refused', advice: 'The server refuses this page. Run "hive dashboard" to open it again.' },
};

function ThemeSwitch(): ReactNode {
  const [theme, setTheme] = useState(() => localStorage.getItem('theme') ?? '');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem('theme', theme);
  }, [theme]);
  // Switching back follows the system again.
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  return (
    <button
      type="button"
      className="icon"
      aria-label="Switch theme"
      onClick={() => setTheme(theme === other ? '' : other)}
    >
      <SunMoon />
    </button>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const connection = useConnection();
  const { label, advice } = CONNECTIONS[connection];
  const { data } = useOverview();
  const [path] = useLocation();
  const places = [
    { href: '/', name: 'Inbox', Icon: Inbox, badge: data && data.waiting.length + data.blocked.length, isUrgent: true },
    { href: '/runs', name: 'Runs', Icon: ListChecks, badge: data?.running.length },
    { href: '/board', name: 'Board', Icon: SquareKanban, badge: data && data.tasks.open + data.tasks.active },
    { href: '/insights', name: 'Insights', Icon: ChartColumn },
  ];
  return (
    <div className="shell">
      <a className="skip button" href="#content">
        Skip to the content
      </a>
      <aside>
        <div className="brand">
          <img src={logo} alt="Hive" />
          <div>
            <strong>{data?.name ?? 'Hive'}</strong>
            <span className="muted">
              <GitBranch /> {data && (data.branch ?? 'detached')}
            </span>
          </div>
        </div>
        <nav aria-label="Main">
          {places.map(({ href, name, Icon, badge, isUrgent }) => (
            <Link key={href} href={href} aria-current={`/${path.split('/')[1]}` === href ? 'page' : undefined}>
              <Icon /> {name}
              {badge ? <span className={isUrgent ? 'count urgent' : 'count'}>{badge}</span> : null}
            </Link>
          ))}
        </nav>
        <footer>
          <span className={`connection ${connection}`} role="status">
            {label}
          </span>
          <ThemeSwitch />
        </footer>
      </aside>
      <main id="content">
        {advice && <p className="callout warn">{advice}</p>}
        {children}
      </main>
      <Unsent />
    </div>
  );
}
