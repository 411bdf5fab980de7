import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { hive, usePages } from '../api.ts';
import { Choices } from '../parts/Choices.tsx';
import { Paged } from '../parts/Loaded.tsx';
import { Empty, Page } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { NewRun } from './NewRun.tsx';
import { NoRuns, RunList } from './RunList.tsx';

const FILTERS = ['running', 'waiting', 'verified', 'failed'] as const;

export function Runs(): ReactNode {
  const [wanted, setStatus] = useParameter('status');
  const [search, setSearch] = useParameter('search');
  const status = FILTERS.find((known) => known === wanted);
  const runs = usePages(['runs', status, search], (cursor) => hive.listRuns({ status, search, cursor }));
  const noMatch = (
    <Empty Icon={Search} title="No run matches">
      Try other words, or another status.
    </Empty>
  );
  return (
    <Page title="Runs" about="From every terminal, editor and loop in this repository." actions={<NewRun />}>
      <div className="row spread">
        <Choices
          label="Status"
          choices={[['', 'all'], ...FILTERS.map((name): [string, string] => [name, name])]}
          chosen={status ?? ''}
          onChoose={setStatus}
        />
        <input
          type="search"
          aria-label="Search runs"
          placeholder="Search by title or id"
          value={search ?? ''}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <Paged query={runs} empty={status || search ? noMatch : <NoRuns />}>
        {(items) => <RunList runs={items} />}
      </Paged>
    </Page>
  );
}
