import { useQuery } from '@tanstack/react-query';
import { FileDiff as FileIcon } from 'lucide-react';
import parseDiff from 'parse-diff';
import type { ReactNode } from 'react';
import { hive, type RunDetail } from '../api.ts';
import { numbered } from '../format.ts';
import { Choices } from '../parts/Choices.tsx';
import { Loaded } from '../parts/Loaded.tsx';
import { Empty } from '../parts/Page.tsx';
import { useParameter } from '../parts/parameter.ts';
import { FileDiff, pathOf } from './FileDiff.tsx';
import { type Finding, Findings } from './Findings.tsx';

/** Later files start folded, since highlighting them all would hold the page up. */
const FILES_UNFOLDED = 20;

/** Only those about this very commit, whose lines they name. */
function findingsOn({ timeline }: RunDetail, commit: string): Finding[] {
  return timeline
    .filter((step) => step.commit === commit)
    .flatMap(({ agent, phase, findings }) =>
      findings.map((finding) => ({ ...finding, file: finding.file?.replace(/^\.\//, ''), by: agent ?? phase })),
    );
}

function Change({ run, commit }: { run: RunDetail; commit: string }): ReactNode {
  const query = useQuery({
    queryKey: ['diff', run.id, commit],
    queryFn: () => hive.getDiff({ id: run.id, commit }).then(({ diff, cut }) => ({ files: parseDiff(diff), cut })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const findings = findingsOn(run, commit);
  return (
    <Loaded query={query}>
      {({ files, cut }) => (
        <>
          <Findings findings={findings.filter(({ file }) => !files.some((changed) => pathOf(changed) === file))} />
          {numbered(files).map(([index, file]) => (
            <FileDiff
              key={`${commit} ${index}`}
              file={file}
              findings={findings.filter((finding) => finding.file === pathOf(file))}
              isChangedTest={commit === run.commit && Boolean(run.proof?.testChanges.includes(pathOf(file)))}
              isEarly={index < FILES_UNFOLDED}
            />
          ))}
          {cut && (
            <p className="callout warn">The rest is too large for this page. "hive diff {run.id}" prints it all.</p>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Diff({ run }: { run: RunDetail }): ReactNode {
  const [wanted, choose] = useParameter('commit');
  const candidates = [...new Set([...run.timeline.map(({ commit }) => commit), run.commit])].filter(
    (commit) => commit !== null,
  );
  const latest = (run.status !== 'running' && run.commit) || candidates.at(-1);
  const commit = candidates.find((known) => known === wanted) ?? latest;
  if (!commit) {
    return (
      <Empty Icon={FileIcon} title="No change">
        A diff shows up here once an agent has changed a file.
      </Empty>
    );
  }
  const choices = candidates.map((known, index): [string, string] => [known, `candidate ${index + 1}`]);
  return (
    <>
      {candidates.length > 1 && <Choices label="Candidate" choices={choices} chosen={commit} onChoose={choose} />}
      <Change run={run} commit={commit} />
    </>
  );
}
