import { useQuery } from '@tanstack/react-query';
import type { Chunk } from 'parse-diff';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Gap } from '../../../src/core/gaps.ts';
import { type ChangedFile, hive } from '../api.ts';
import { Loaded } from '../parts/Loaded.tsx';
import { useParameter } from '../parts/parameter.ts';
import { type Finding, Findings } from '../run/Findings.tsx';
import type { Comments } from './comments.ts';
import { FileBody } from './FileBody.tsx';
import { FileHeading, FileList } from './FileList.tsx';
import { filesToShow, ownPath, readPatch, type ShownFile } from './files.ts';
import type { FileView } from './Lines.tsx';

/** Files start folded once this many lines stand above them, since drawing them all would hold the page up. */
const LINES_UNFOLDED = 2000;
const LINES_UNFOLDED_IN_ONE_FILE = 500;

const EDITS_POLL_MS = 2000;

interface FileDiffProps {
  view: FileView;
  isChangedTest: boolean;
  startsOpen: boolean;
  /** Counts up each time that the reader asks for this file. */
  visit?: number;
}

function FileDiff({ view, isChangedTest, startsOpen, visit }: FileDiffProps): ReactNode {
  const { file, comments, commit, targetLine } = view;
  const [wish, setWish] = useState<boolean>();
  const heading = useRef<HTMLElement>(null);
  const hasComment = comments?.all.some((one) => one.commit === commit && one.path === file.path);
  const isOpen = wish ?? (startsOpen || file.findings.length + file.gaps.length > 0 || Boolean(hasComment));
  useEffect(() => {
    if (visit === undefined) return;
    setWish(true);
    // A line that is shown has brought itself into view.
    if (targetLine && heading.current?.parentElement?.contains(document.activeElement)) return;
    heading.current?.parentElement?.scrollIntoView();
    heading.current?.focus({ preventScroll: true });
  }, [visit, targetLine]);
  return (
    <details
      className="card file"
      aria-label={file.path}
      open={isOpen}
      onToggle={({ currentTarget }) => setWish(currentTarget.open)}
    >
      <summary ref={heading}>
        <FileHeading file={file} isChangedTest={isChangedTest} />
      </summary>
      {isOpen && <FileBody view={view} />}
    </details>
  );
}

function unfoldedOf(files: ShownFile[]): Set<ShownFile> {
  let lines = 0;
  return new Set(
    files.filter(({ chunks = [] }) => {
      const own = chunks.reduce((total, { changes }) => total + changes.length, 0);
      if (own <= LINES_UNFOLDED_IN_ONE_FILE) lines += own + 1;
      return own <= LINES_UNFOLDED_IN_ONE_FILE && lines <= LINES_UNFOLDED;
    }),
  );
}

interface ChangeProps extends Pick<FileView, 'id' | 'commit'> {
  /** What it is compared with, where that is not the base. */
  against?: { since: string } | { last: true };
  /** For edits that an executor is still making. */
  isChanging?: boolean;
  findings?: Finding[];
  gaps?: Gap[];
  changedTests?: string[];
  comments?: Comments;
}

function Files({ files, id, commit, changedTests, comments }: ChangeProps & { files: ShownFile[] }): ReactNode {
  const [named, choose] = useParameter('file', ['line']);
  const [line] = useParameter('line');
  const [visit, setVisit] = useState(0);
  const target = named && ownPath(named, files);
  const unfolded = unfoldedOf(files);
  function goTo(path: string): void {
    choose(path);
    setVisit(visit + 1);
  }
  return (
    <>
      <FileList files={files} changedTests={changedTests} onChoose={goTo} />
      {files.map((file) => (
        <FileDiff
          key={file.path}
          view={{ file, id, commit, comments, targetLine: file.path === target && line ? Number(line) : undefined }}
          isChangedTest={Boolean(changedTests?.includes(file.path))}
          startsOpen={unfolded.has(file)}
          visit={file.path === target ? visit : undefined}
        />
      ))}
    </>
  );
}

/** One commit of a run or a branch, file by file. */
export function Change(props: ChangeProps): ReactNode {
  const { id, commit, against, isChanging, findings = [], gaps } = props;
  const queryKey = ['diff', id, commit, against, isChanging];
  async function read(): Promise<{ changed: ChangedFile[]; chunks: Chunk[][] }> {
    const { diff, cut, files = [] } = await hive.getDiff({ id, commit: commit || undefined, ...against, files: true });
    return { changed: files, chunks: readPatch(diff, cut) };
  }
  const query = useQuery({
    queryKey,
    queryFn: read,
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: isChanging && EDITS_POLL_MS,
  });
  return (
    <Loaded query={query}>
      {({ changed, chunks }) => (
        <>
          <Findings findings={findings.filter(({ file }) => !file)} />
          <Files key={JSON.stringify(queryKey)} {...props} files={filesToShow(changed, chunks, findings, gaps)} />
        </>
      )}
    </Loaded>
  );
}
