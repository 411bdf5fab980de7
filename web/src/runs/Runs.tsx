import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { hive, usePages } from '../api.ts';
import { Choices, choiceOf } from '../parts/Choices.tsx';
import { Paged } from '../parts/Loaded.tsx';
import { Empty, Page } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { SearchField } from '../parts/SearchField.tsx';
import { NoRuns, RunList } from './RunList.tsx';
import { StartButtons } from './StartButtons.tsx';

const FILTERS = ['running', 'waiting', 'verified', 'checked', 'failed'] as const;

export function Runs(): ReactNode {
  const [wanted, setStatus] = useParameter('status');
  const [search] = useParameter('search');
  const status = FILTERS.find((known) => known === wanted);
  const runs = usePages(['runs', status, search], (cursor) => hive.listRuns({ status, search, cursor }));
  const noMatch = (
    <Empty Icon={Search} title="No run matches">
      Try other words, or another status.
    </Empty>
  );
  return (
    <Page title="Runs" about="From every terminal, editor and loop in this repository." actions={<StartButtons />}>
      <div className="row spread">
        <Choices
          label="Status"
          choices={[['', 'All'], ...FILTERS.map(choiceOf)]}
          chosen={status ?? ''}
          onChoose={setStatus}
        />
        <SearchField label="Search runs" placeholder="Search by task or id" />
      </div>
      <Paged query={runs} empty={status || search ? noMatch : <NoRuns />}>
        {(items) => <RunList runs={items} />}
      </Paged>
    </Page>
  );
}
