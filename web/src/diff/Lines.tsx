import { Highlight, type Token } from 'prism-react-renderer';
import { type ReactNode, useRef, useState } from 'react';
import { numbered } from '../format.ts';
import { bringIntoView } from '../parts/focus.ts';
import { Findings } from '../run/Findings.tsx';
import { type Comments, isAt } from './comments.ts';
import { numberOf, type ShownFile } from './files.ts';
import { CommentEditor, SavedComment } from './LineComment.tsx';
import type { Line } from './rows.ts';

/** More lines, or a longer one, are generated code, on which highlighting is slow and of no use. */
const MOST_HIGHLIGHTED = 2000;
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
const SIGNS = { add: '+', del: '-', normal: ' ' };

export interface FileView {
  file: ShownFile;
  /** The run or the branch. */
  id: string;
  /** Empty for edits that are in no commit, of which only the hunks can be shown. */
  commit: string;
  /** Absent where nobody could be sent any. */
  comments?: Comments;
  /** The line that a link leads to. */
  targetLine?: number;
}

interface RowProps {
  view: FileView;
  line: Line;
  tokens: Token[];
  isTabStop: boolean;
}

function Row({ view: { file, commit, comments, targetLine }, line, tokens, isTabStop }: RowProps): ReactNode {
  const { type, before, after, text } = line;
  const [isEditing, setEditing] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const spot = { commit, path: file.path, line: after ?? before ?? 0, isRemoved: type === 'del', code: text };
  const comment = comments?.all.find((one) => isAt(one, spot));
  const number = numberOf(file, line);
  const findings = file.findings.filter((finding) => number !== undefined && finding.line === number);
  const gaps = file.gaps.filter((gap) => after !== undefined && gap.line <= after && after <= gap.lastLine);
  const isTarget = number !== undefined && number === targetLine;
  function stopEditing(): void {
    setEditing(false);
    button.current?.focus({ preventScroll: true });
  }
  const opener = (
    <button
      ref={button}
      type="button"
      tabIndex={isTabStop ? 0 : -1}
      aria-label={`Comment on ${spot.isRemoved ? 'removed ' : ''}line ${spot.line}`}
      onClick={() => setEditing(true)}
    >
      {after}
    </button>
  );
  return (
    <>
      <tr
        className={gaps.length > 0 ? `${type} gap` : type}
        {...(isTarget && { ref: bringIntoView, tabIndex: -1, 'aria-current': 'location' })}
      >
        <td className="number">{before}</td>
        <td className="number">{comments ? opener : after}</td>
        <td className="sign">{SIGNS[type]}</td>
        <td className="source">
          {numbered(tokens).map(([key, { types, content, empty }]) => (
            <span key={key} className={types.map((name) => `is-${name}`).join(' ')}>
              {!empty && content}
            </span>
          ))}
        </td>
      </tr>
      {(findings.length > 0 || comment || isEditing) && (
        <tr>
          <td colSpan={4}>
            <div className="remarks">
              <Findings findings={findings} />
              {comments && isEditing ? (
                <CommentEditor spot={spot} text={comment?.text} comments={comments} onClose={stopEditing} />
              ) : (
                comment && <SavedComment text={comment.text} onEdit={() => setEditing(true)} />
              )}
            </div>
          </td>
        </tr>
      )}
      {numbered(gaps.filter(({ lastLine }) => lastLine === after)).map(([key, { message }]) => (
        <tr key={key} className="gap">
          <td colSpan={3} />
          <td className="why">{message}</td>
        </tr>
      ))}
    </>
  );
}

/** Only the first line is a stop for the Tab key. The arrow keys reach the others. */
export function Lines({ view, lines }: { view: FileView; lines: Line[] }): ReactNode {
  const texts = lines.map(({ text }) => text.replaceAll('\r', ''));
  const extension = view.file.path.split('.').at(-1) ?? '';
  const isGenerated = [texts, ...texts].some(({ length }) => length > MOST_HIGHLIGHTED);
  const language = isGenerated ? '' : (LANGUAGES[extension] ?? extension);
  return (
    <Highlight code={texts.join('\n')} language={language} theme={NO_THEME}>
      {({ tokens }) => (
        <tbody>
          {lines.map((line, index) => (
            <Row
              key={`${line.before} ${line.after}`}
              view={view}
              line={line}
              tokens={tokens[index] ?? []}
              isTabStop={index === 0}
            />
          ))}
        </tbody>
      )}
    </Highlight>
  );
}
