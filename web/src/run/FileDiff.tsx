import type { Change, Chunk, File } from 'parse-diff';
import { Highlight, type Token } from 'prism-react-renderer';
import { Fragment, type ReactNode, useState } from 'react';
import { count, numbered } from '../format.ts';
import { type Finding, Findings } from './Findings.tsx';

const LINES_UNFOLDED = 500;
/** A longer line is generated code, on which highlighting is slow and of no use. */
const LONGEST_HIGHLIGHTED = 2000;
const LANGUAGES: Record<string, string> = {
  mjs: 'js',
  cjs: 'js',
  mts: 'ts',
  rs: 'rust',
  h: 'c',
  cc: 'cpp',
  hpp: 'cpp',
};
/** The colours come from the style sheet. */
const NO_THEME = { plain: {}, styles: [] };

export function pathOf({ from = '', to = from, deleted }: File): string {
  return deleted ? from : to;
}

/** Git's remark on a missing last line break is no line. */
function linesOf({ changes }: Chunk): Change[] {
  return changes.filter(({ content }) => !content.startsWith('\\'));
}

function numbersOf(change: Change): { before?: number; after?: number } {
  if (change.type === 'normal') return { before: change.ln1, after: change.ln2 };
  return change.type === 'add' ? { after: change.ln } : { before: change.ln };
}

function Line({ change, tokens, findings }: { change: Change; tokens: Token[]; findings: Finding[] }): ReactNode {
  const { before, after } = numbersOf(change);
  const here = findings.filter(({ line }) => line !== undefined && line === after);
  return (
    <>
      <tr className={change.type}>
        <td className="number">{before}</td>
        <td className="number">{after}</td>
        <td className="sign">{change.content[0]}</td>
        <td className="source">
          {numbered(tokens).map(([key, { types, content, empty }]) => (
            <span key={key} className={types.map((type) => `is-${type}`).join(' ')}>
              {!empty && content}
            </span>
          ))}
        </td>
      </tr>
      {here.length > 0 && (
        <tr className="remarks">
          <td colSpan={4}>
            <Findings findings={here} />
          </td>
        </tr>
      )}
    </>
  );
}

function Hunk({ chunk, path, findings }: { chunk: Chunk; path: string; findings: Finding[] }): ReactNode {
  const changes = linesOf(chunk);
  const lines = changes.map(({ content }) => content.slice(1).replaceAll('\r', ''));
  const extension = path.split('.').at(-1) ?? '';
  const language = lines.some(({ length }) => length > LONGEST_HIGHLIGHTED) ? '' : (LANGUAGES[extension] ?? extension);
  return (
    <Highlight code={lines.join('\n')} language={language} theme={NO_THEME}>
      {({ tokens }) => (
        <Fragment>
          <tr className="hunk">
            <td colSpan={4}>{chunk.content}</td>
          </tr>
          {numbered(changes).map(([index, change]) => (
            <Line key={index} change={change} tokens={tokens[index] ?? []} findings={findings} />
          ))}
        </Fragment>
      )}
    </Highlight>
  );
}

function Body({ file, findings }: { file: File; findings: Finding[] }): ReactNode {
  const shown = new Set(file.chunks.flatMap(linesOf).flatMap((change) => numbersOf(change).after ?? []));
  return (
    <>
      <div className="remarks">
        <Findings findings={findings.filter(({ line = 0 }) => !shown.has(line))} />
      </div>
      {file.chunks.length === 0 && (
        <p className="padded muted">No line changed: it is binary, empty, or only its name or mode is new.</p>
      )}
      <table>
        <tbody>
          {file.chunks.map((chunk) => (
            <Hunk key={chunk.content} chunk={chunk} path={pathOf(file)} findings={findings} />
          ))}
        </tbody>
      </table>
    </>
  );
}

interface FileDiffProps {
  file: File;
  findings: Finding[];
  isChangedTest: boolean;
  isEarly: boolean;
}

export function FileDiff({ file, findings, isChangedTest, isEarly }: FileDiffProps): ReactNode {
  const { from, additions, deletions } = file;
  const path = pathOf(file);
  const [isOpen, setOpen] = useState(isEarly && additions + deletions <= LINES_UNFOLDED);
  return (
    <details className="card file" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{file.new || from === path ? path : `${from} → ${path}`}</code>
        {file.new && <span className="pill calm">new</span>}
        {file.deleted && <span className="pill calm">deleted</span>}
        {isChangedTest && <span className="pill warn">changed test</span>}
        {findings.length > 0 && <span className="pill warn">{count(findings.length, 'finding')}</span>}
        <span className="mark good end">+{additions}</span>
        <span className="mark bad">−{deletions}</span>
      </summary>
      {isOpen && <Body file={file} findings={findings} />}
    </details>
  );
}
