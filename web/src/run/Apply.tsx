import { useQuery } from '@tanstack/react-query';
import { GitMerge } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type AnswerOf, hive } from '../api.ts';
import { FileList } from '../diff/FileList.tsx';
import { count } from '../format.ts';
import { DialogButton } from '../parts/Dialog.tsx';
import { Checkbox, type Field, Form } from '../parts/Form.tsx';
import { Loaded } from '../parts/Loaded.tsx';

type Incoming = AnswerOf<'previewApply'>;
type Refused = Extract<AnswerOf<'applyRun'>, { applied: false }>;

function Commits({ commits }: Pick<Incoming, 'commits'>): ReactNode {
  return (
    <ul className="commits scrolls" aria-label="Commits">
      {commits.map(({ commit, subject, run, attention }) => (
        <li key={commit}>
          <code className="muted">{commit.slice(0, 8)}</code>
          <span>
            {subject} {attention.length > 0 && <span className="pill warn">needs a look</span>}
          </span>
          {run ? (
            <Link href={`/runs/${encodeURIComponent(run)}`}>{run}</Link>
          ) : (
            <span className="pill warn">not by Hive</span>
          )}
        </li>
      ))}
    </ul>
  );
}

function Refusal({ refused: { message, details } }: { refused: Refused }): ReactNode {
  return (
    <div className="callout bad stack" role="alert">
      <p className="text">
        <strong>Not applied, and nothing changed.</strong> {message}
      </p>
      {details && <pre className="text scrolls">{details}</pre>}
    </div>
  );
}

interface ApplyProps {
  /** A run or a branch. */
  id: string;
  /** The commit on screen. The server refuses it if the run or the branch is at another. */
  commit: string;
}

function ApplyForm({ id, commit, incoming, onDone }: ApplyProps & { incoming: Incoming; onDone(): void }): ReactNode {
  const { onto, commits, files } = incoming;
  const [refused, setRefused] = useState<Refused>();
  const [toApprove, setToApprove] = useState<string[]>([]);
  async function apply(field: Field, data: FormData): Promise<boolean> {
    setRefused(undefined);
    const approve = data.getAll('approve').map(String);
    const result = await hive.applyRun({
      id,
      commit,
      onto: onto ?? undefined,
      approve,
      rebase: Boolean(field('rebase')),
    });
    if (result.applied) onDone();
    else {
      setRefused(result);
      setToApprove([...new Set([...toApprove, ...(result.needsApproval ?? [])])]);
    }
    return result.applied;
  }
  return (
    <Form onSubmit={apply}>
      <p>
        This brings {count(commits.length, 'commit')} onto <strong>{onto ?? 'the current branch'}</strong>. If that has
        moved, Hive first runs the checks on both together.
      </p>
      <Commits commits={commits} />
      <FileList files={files} />
      {refused && <Refusal refused={refused} />}
      <div>
        {toApprove.map((file) => (
          <Checkbox key={file} name="approve" value={file}>
            I approve the change to <code>{file}</code>
          </Checkbox>
        ))}
        <Checkbox name="rebase">Rebase instead of merging</Checkbox>
      </div>
      <button type="submit" className="primary end">
        <GitMerge /> Apply to {onto ?? 'HEAD'}
      </button>
    </Form>
  );
}

/** What it lists is read once, so that it cannot change under the reader. */
function WhatItBrings({ id, commit, onDone }: ApplyProps & { onDone(): void }): ReactNode {
  const [seen] = useState(commit);
  const query = useQuery({
    queryKey: ['incoming', id],
    queryFn: () => hive.previewApply({ id }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(incoming) =>
        incoming.commit === seen ? (
          <ApplyForm id={id} commit={seen} incoming={incoming} onDone={onDone} />
        ) : (
          <p className="callout warn">
            It has moved since you opened the page. Close this, and look at it as it is now.
          </p>
        )
      }
    </Loaded>
  );
}

export function Apply(props: ApplyProps): ReactNode {
  return (
    <DialogButton
      label={
        <>
          <GitMerge /> Apply
        </>
      }
      title="Apply"
      className="primary"
    >
      {(close) => <WhatItBrings {...props} onDone={close} />}
    </DialogButton>
  );
}
