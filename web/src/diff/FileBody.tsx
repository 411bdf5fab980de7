import { useQuery } from '@tanstack/react-query';
import { UnfoldVertical } from 'lucide-react';
import type { Chunk } from 'parse-diff';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { hive } from '../api.ts';
import { count } from '../format.ts';
import { Trouble } from '../parts/Loaded.tsx';
import { Findings } from '../run/Findings.tsx';
import { numberOf, type ShownFile } from './files.ts';
import { type FileView, Lines } from './Lines.tsx';
import { type Block, blocksOf, type Range } from './rows.ts';

const LINES_A_CLICK = 20;
const LINES_AROUND_REMARK = 3;
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

function moveByArrow(event: KeyboardEvent<HTMLTableElement>): void {
  const step = ARROWS[event.key];
  const buttons = step ? [...event.currentTarget.querySelectorAll<HTMLElement>('.number button')] : [];
  const index = buttons.indexOf(event.target as HTMLElement);
  if (!step || index < 0) return;
  event.preventDefault();
  buttons[index + step]?.focus();
}

interface HiddenProps {
  range: Range;
  isFirst: boolean;
  isLast: boolean;
  onReveal(ranges: Range[]): void;
}

function Hidden({ range, isFirst, isLast, onReveal }: HiddenProps): ReactNode {
  const { from, to } = range;
  const size = to - from + 1;
  const top = isFirst ? [] : [{ from, to: from + LINES_A_CLICK - 1 }];
  const bottom = isLast ? [] : [{ from: to - LINES_A_CLICK + 1, to }];
  return (
    <tbody className="hidden">
      <tr>
        <td colSpan={4}>
          {size > 2 * LINES_A_CLICK && !(isFirst && isLast) && (
            <button type="button" onClick={() => onReveal([...top, ...bottom])}>
              <UnfoldVertical /> Show more lines
            </button>
          )}
          <button type="button" onClick={() => onReveal([range])}>
            {Number.isFinite(size) ? `Show ${count(size, 'hidden line')}` : `Show the ${isFirst ? 'file' : 'rest'}`}
          </button>
        </td>
      </tr>
    </tbody>
  );
}

function holds(file: ShownFile, blocks: Block[], line?: number): boolean {
  return (
    line !== undefined &&
    blocks.some((block) => 'lines' in block && block.lines.some((one) => numberOf(file, one) === line))
  );
}

/** Null where the candidate has no such file. */
async function readSource({ id, commit, file: { path } }: FileView): Promise<string[] | null> {
  let whole = '';
  for (let piece = { cut: true, next: 0 }; piece.cut; ) {
    const { text, ...rest } = await hive.getFile({ id, commit, path, from: piece.next });
    if (text === null) return null;
    [whole, piece] = [whole + text, rest];
  }
  return whole ? whole.replace(/\n$/, '').split('\n') : [];
}

/** The candidate's text is read only once a line outside the hunks is wanted. */
function useBlocks(view: FileView, chunks: Chunk[], asked: Range[]): { blocks: Block[]; error: Error | null } {
  const { file, commit, comments } = view;
  const commented = comments?.all.filter((one) => one.commit === commit && one.path === file.path && !one.isRemoved);
  const hunks = blocksOf(chunks, [], []);
  const around = [...file.findings, ...(commented ?? [])].flatMap(({ line }) =>
    line && !holds(file, hunks, line) ? { from: line - LINES_AROUND_REMARK, to: line + LINES_AROUND_REMARK } : [],
  );
  const revealed = [...asked, ...around];
  const { data: source, error } = useQuery({
    queryKey: ['file', commit, file.path],
    queryFn: () => readSource(view),
    enabled: revealed.length > 0,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const blocks = blocksOf(chunks, source === null ? [] : source, revealed);
  return { blocks: blocks.filter((block) => commit || 'lines' in block), error };
}

function Text({ view, chunks }: { view: FileView; chunks: Chunk[] }): ReactNode {
  const [asked, setAsked] = useState<Range[]>([]);
  const { blocks, error } = useBlocks(view, chunks, asked);
  const reveal = (ranges: Range[]): void => setAsked([...asked, ...ranges]);
  return (
    <>
      <div className="remarks">
        <Findings findings={view.file.findings.filter(({ line }) => !holds(view.file, blocks, line))} />
        <Trouble error={error} />
      </div>
      <table onKeyDown={moveByArrow}>
        {blocks.map((block, index) =>
          'lines' in block ? (
            <Lines key={`${block.lines[0]?.before} ${block.lines[0]?.after}`} view={view} lines={block.lines} />
          ) : (
            <Hidden
              key={block.hidden.from}
              range={block.hidden}
              isFirst={index === 0}
              isLast={index === blocks.length - 1}
              onReveal={reveal}
            />
          ),
        )}
      </table>
    </>
  );
}

/** Why there are no lines to show, if there are none. */
function withoutLines({ file: { binary, chunks, status, oldMode, newMode }, id }: FileView): string | undefined {
  if (binary) return 'A binary file has no lines to show.';
  if (!chunks) return `The change is too large for this page from here on. "hive diff ${id}" prints it all.`;
  const isNewOrGone = status !== 'unchanged' && !(oldMode && newMode);
  return isNewOrGone && chunks.length === 0 ? 'The file is empty.' : undefined;
}

export function FileBody({ view }: { view: FileView }): ReactNode {
  const reason = withoutLines(view);
  if (!reason) return <Text view={view} chunks={view.file.chunks ?? []} />;
  return (
    <div className="remarks">
      <Findings findings={view.file.findings} />
      <p className="muted">{reason}</p>
    </div>
  );
}
