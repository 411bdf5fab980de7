import { CheckCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type AnswerOf, hive, useLive, useOverview } from '../api.ts';
import { Change } from '../diff/Change.tsx';
import { count } from '../format.ts';
import { Loaded } from '../parts/Loaded.tsx';
import { Card, Empty, Page } from '../parts/Page.tsx';
import { Apply } from '../run/Apply.tsx';
import { Brief } from '../run/Brief.tsx';
import { Preview } from '../run/Preview.tsx';

/** Tells of what the loop has landed, and the user's branch lacks. */
export function Unapplied(): ReactNode {
  const unapplied = useOverview().data?.loop.unapplied;
  return (
    unapplied && (
      <p className="callout good row spread">
        <span>
          <code>{unapplied.branch}</code> has {count(unapplied.commits, 'commit')} that your branch lacks.
        </span>
        <Link href={`/branch/${unapplied.branch.split('/').map(encodeURIComponent).join('/')}`}>Review and apply</Link>
      </p>
    )
  );
}

/** Tells of a blocked task that keeps the loop from all the others. */
export function Held(): ReactNode {
  const task = useOverview().data?.loop.heldBy;
  return (
    task && (
      <p className="callout warn">
        The loop starts no other task until <Link href={`/board/${task.id}`}>{task.id}</Link> is done or closed, since
        they would all fail in the same way.
      </p>
    )
  );
}

/** The loop may land more while the user reads, so the page keeps its commit until they ask for the newer one. */
function Review({ name, latest }: { name: string; latest: AnswerOf<'previewApply'> }): ReactNode {
  const [shown, setShown] = useState(latest);
  const { commit, commits } = shown;
  const hasMoved = commit !== latest.commit;
  if (latest.commits.length === 0) {
    return (
      <Page title={name}>
        <Empty Icon={CheckCheck} title="Nothing to apply">
          Your branch has all of {name}.
        </Empty>
      </Page>
    );
  }
  return (
    <Page
      title={name}
      about="What it would bring onto your branch."
      actions={
        <>
          <Preview id={name} />
          <Apply id={name} commit={commit} />
        </>
      }
    >
      {hasMoved && (
        <p className="callout warn row spread">
          The branch has moved since you opened this page.
          <button type="button" onClick={() => setShown(latest)}>
            Show it as it is now
          </button>
        </p>
      )}
      {commits.map(({ commit: own, subject, run, ...brief }) => (
        <Card key={own} title={subject} tone={brief.attention.length > 0 || !run ? 'need' : ''}>
          <p className="row">
            <code className="muted">{own.slice(0, 8)}</code>
            {run ? (
              <Link href={`/runs/${encodeURIComponent(run)}`}>Run {run}</Link>
            ) : (
              <span className="pill warn">not by Hive</span>
            )}
          </p>
          <Brief brief={brief} about={run ? { id: run, commit: own } : undefined} />
        </Card>
      ))}
      <Change id={name} commit={commit} />
    </Page>
  );
}

export function Branch({ name }: { name: string }): ReactNode {
  const query = useLive(['branch', name], () => hive.previewApply({ id: name }));
  return <Loaded query={query}>{(latest) => <Review name={name} latest={latest} />}</Loaded>;
}
