import './strict-policy.ts';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Link, Route, Switch } from 'wouter';
import { queries } from './api.ts';
import { Board } from './board/Board.tsx';
import { Branch } from './board/Branch.tsx';
import { Inbox } from './inbox/Inbox.tsx';
import { Insights } from './insights/Insights.tsx';
import { keepFocusNearby } from './parts/focus.ts';
import { Page } from './parts/Page.tsx';
import { RunPage } from './run/RunPage.tsx';
import { Runs } from './runs/Runs.tsx';
import { Shell } from './Shell.tsx';
import './styles/base.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/forms.css';
import './styles/markdown.css';
import './styles/board.css';
import './styles/run.css';
import './styles/diff.css';
import './styles/logs.css';
import './styles/charts.css';

keepFocusNearby();

createRoot(document.getElementById('root') ?? document.body).render(
  <QueryClientProvider client={queries}>
    <Shell>
      <Switch>
        <Route path="/" component={Inbox} />
        <Route path="/runs" component={Runs} />
        <Route path="/runs/:id/:tab?">{({ id, tab }) => <RunPage key={id} id={id} tab={tab} />}</Route>
        <Route path="/board/:id?">{({ id }) => <Board selected={id} />}</Route>
        <Route path="/branch/*">{({ '*': name }) => <Branch key={name} name={name} />}</Route>
        <Route path="/insights" component={Insights} />
        <Route>
          <Page title="There is no such page">
            <Link href="/">Go to the inbox</Link>
          </Page>
        </Route>
      </Switch>
    </Shell>
  </QueryClientProvider>,
);
