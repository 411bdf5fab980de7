import type { ReactNode } from 'react';
import { count } from '../format.ts';
import type { ShownFile } from './files.ts';

type Listed = Omit<ShownFile, 'chunks' | 'findings' | 'gaps'> & Partial<Pick<ShownFile, 'findings' | 'gaps'>>;

const MODES: Record<string, string> = { 100755: 'executable', 120000: 'a symbolic link', 160000: 'a submodule' };

function modeLabel({ oldMode, newMode }: Listed): string | undefined {
  if (!newMode || oldMode === newMode) return undefined;
  if (!oldMode) return MODES[newMode];
  return MODES[newMode] ? `now ${MODES[newMode]}` : `no longer ${MODES[oldMode]}`;
}

function Totals({ additions, deletions }: Pick<Listed, 'additions' | 'deletions'>): ReactNode {
  return (
    <span className="totals">
      <span className="mark good">+{additions.toLocaleString('en')}</span>{' '}
      <span className="mark bad">−{deletions.toLocaleString('en')}</span>
    </span>
  );
}

/** A file's name, and all that there is to know about it but its lines. */
export function FileHeading({ file, isChangedTest }: { file: Listed; isChangedTest?: boolean }): ReactNode {
  const { path, from, status, binary, findings = [], gaps = [], additions, deletions } = file;
  const labels = [status !== 'modified' && (status === 'added' ? 'new' : status), modeLabel(file), binary && 'binary'];
  return (
    <>
      <span className="row">
        <code>{from ? `${from} → ${path}` : path}</code>
        {labels.map(
          (label) =>
            label && (
              <span key={label} className="pill calm">
                {label}
              </span>
            ),
        )}
        {isChangedTest && <span className="pill warn">changed test</span>}
        {gaps.length > 0 && <span className="pill warn">{count(gaps.length, 'gap')}</span>}
        {findings.length > 0 && <span className="pill warn">{count(findings.length, 'finding')}</span>}
      </span>
      {additions + deletions > 0 && <Totals {...file} />}
    </>
  );
}

interface FileListProps {
  files: Listed[];
  changedTests?: string[];
  onChoose?(path: string): void;
}

export function FileList({ files, changedTests = [], onChoose }: FileListProps): ReactNode {
  const changed = files.filter(({ status }) => status !== 'unchanged');
  const sum = (figure: 'additions' | 'deletions'): number => files.reduce((total, file) => total + file[figure], 0);
  return (
    <details className="card file files" open>
      <summary>
        <strong>{count(changed.length, 'file')} changed</strong>
        <Totals additions={sum('additions')} deletions={sum('deletions')} />
      </summary>
      <ul aria-label="Files">
        {files.map((file) => {
          const heading = <FileHeading file={file} isChangedTest={changedTests.includes(file.path)} />;
          return (
            <li key={file.path}>
              {onChoose ? (
                <button type="button" onClick={() => onChoose(file.path)}>
                  {heading}
                </button>
              ) : (
                <div>{heading}</div>
              )}
            </li>
          );
        })}
      </ul>
    </details>
  );
}
