import { FileDiff, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDetail } from '../api.ts';
import { Change } from '../diff/Change.tsx';
import { useComments } from '../diff/comments.ts';
import { count } from '../format.ts';
import { Choices } from '../parts/Choices.tsx';
import { DialogButton } from '../parts/Dialog.tsx';
import { Card, Empty } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { type Candidate, candidatesOf, UNFINISHED, useCandidateOnScreen } from './candidates.ts';
import { Feedback, feedbackTitle } from './Feedback.tsx';
import { type Finding, Findings } from './Findings.tsx';
import { actionOf, hasEnded } from './status.ts';

/** Only those about this very commit, whose lines they name. */
function findingsOn({ timeline }: RunDetail, commit: string): Finding[] {
  return timeline
    .filter((step) => step.commit === commit)
    .flatMap(({ agent, phase, findings }) => findings.map((finding) => ({ ...finding, by: agent ?? phase })));
}

/** What was held against the revision before, to read beside what was done about it. */
function Objections({ run, to: { commit, name } }: { run: RunDetail; to: Candidate }): ReactNode {
  const findings = findingsOn(run, commit);
  const person = run.timeline.find(
    (step) => step.commit === commit && step.state === 'rejected' && !step.findings.length,
  );
  const all = [
    ...findings,
    ...(person?.message ? [{ message: person.message, by: person.agent ?? person.phase }] : []),
  ];
  return (
    all.length > 0 && (
      <Card title={`Said about: ${name}`}>
        <Findings findings={all} about={{ id: run.id, commit }} />
      </Card>
    )
  );
}

function Unsent({ run, size }: { run: RunDetail; size: number }): ReactNode {
  return (
    <div className="card row spread unsent">
      <strong>{count(size, 'comment')} not sent yet</strong>
      <DialogButton
        label={
          <>
            <Send /> Send comments
          </>
        }
        title={feedbackTitle(run)}
        className="primary"
      >
        {(close) => <Feedback run={run} onSent={close} />}
      </DialogButton>
    </div>
  );
}

function CandidateDiff({ run, shown }: { run: RunDetail; shown: Candidate }): ReactNode {
  const { id, continues, proof } = run;
  const { commit, previous } = shown;
  const [, choose] = useParameter('commit', ['file', 'line']);
  const [wanted, compare] = useParameter('since', ['file', 'line']);
  const comments = useComments(id);
  const candidates = candidatesOf(run).map((one): [string, string] => [one.commit, one.name]);
  const ways: [string, string][] = [['', 'The whole change']];
  if (previous) ways.push(['previous', `Since: ${previous.name}`]);
  if (continues) ways.push(['run', 'This follow-up only']);
  const way = ways.find(([name]) => name === wanted)?.[0] ?? '';
  const since = way === 'previous' ? previous : undefined;
  return (
    <>
      <div className="row">
        {candidates.length > 1 && <Choices label="Candidate" choices={candidates} chosen={commit} onChoose={choose} />}
        {ways.length > 1 && <Choices label="Compare" choices={ways} chosen={way} onChoose={compare} />}
        <span className="muted end">
          Commit <code>{commit.slice(0, 8)}</code>. Click a line's number to comment.
        </span>
      </div>
      {hasEnded(run) && commit !== run.commit && (
        <p className="callout warn">This candidate is not the run's result. The outcome above is not about it.</p>
      )}
      {since && <Objections run={run} to={since} />}
      <Change
        id={id}
        commit={commit}
        against={since ? { since: since.commit } : way === 'run' ? { last: true } : undefined}
        findings={findingsOn(run, commit)}
        gaps={run.timeline.findLast((step) => step.commit === commit && step.gaps)?.gaps}
        changedTests={commit === run.commit ? proof?.testChanges : undefined}
        comments={comments}
      />
      {comments.all.length > 0 && <Unsent run={run} size={comments.all.length} />}
    </>
  );
}

export function Diff({ run }: { run: RunDetail }): ReactNode {
  const shown = useCandidateOnScreen(run);
  const [wanted, choose] = useParameter('commit', ['file', 'line']);
  const isBuilding = run.timeline.some((step) => step.state === 'running' && actionOf(run, step) === 'build');
  const hasEdits = isBuilding || run.hasCutOffEdits;
  if (hasEdits && (!shown || wanted === UNFINISHED)) {
    return (
      <>
        <p className="callout warn row spread">
          These are the executor's unfinished edits. Nothing has tested them.
          {shown && (
            <button type="button" onClick={() => choose(shown.commit)}>
              Show {shown.name}
            </button>
          )}
        </p>
        <Change id={run.id} commit="" isChanging={isBuilding} />
      </>
    );
  }
  if (!shown) {
    return (
      <Empty Icon={FileDiff} title="No change">
        No file has been changed.
      </Empty>
    );
  }
  return (
    <>
      <CandidateDiff run={run} shown={shown} />
      {hasEdits && (
        <button type="button" className="more" onClick={() => choose(UNFINISHED)}>
          Show the executor's unfinished edits
        </button>
      )}
    </>
  );
}
