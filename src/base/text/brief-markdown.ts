import type { Remark } from '../../core/schemas/finding.ts';
import { groupAttention } from './attention.ts';
import type { Brief } from './brief.ts';
import { describeFinding } from './findings.ts';

const ITEMS_OF_A_KIND = 10;

/** What agents and users wrote stays text: it cannot add a heading, a link, a mention or HTML. */
export function literal(line: string): string {
  return line
    .trim()
    .replace(/[\\`*_[\]<>#|~&!]|^\s*[-+=]/gm, (mark) => `\\${mark.trim()}`)
    .replaceAll('@', '@&#8203;')
    .replace(/\s*\n\s*/g, '<br>');
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading, lines.map((line) => `- ${literal(line)}`).join('\n')] : [];
}

/** For a pull request and a CI job's summary. `title` stands above the brief. */
export function briefAsMarkdown(title: string, brief: Partial<Brief>, level = 2): string {
  const { headline, changed, proved = [], attention = [], notChecked = [] } = brief;
  const heading = (text: string): string => `${'#'.repeat(level + 1)} ${text}`;
  const listed = (items: Remark[], more: number): string[] => [
    ...items.map(describeFinding),
    ...(more > 0 ? [`and ${more} more`] : []),
  ];
  return [
    `${'#'.repeat(level)} ${literal(title)}`,
    [headline, changed].flatMap((sentence) => (sentence ? literal(`${sentence}.`) : [])).join(' '),
    ...groupAttention(attention, ITEMS_OF_A_KIND).flatMap(({ title: what, advice, items, more }) =>
      section(heading(`${what}: ${advice}`), listed(items, more)),
    ),
    ...section(heading('Proved'), proved),
    ...section(heading('Not checked'), notChecked),
  ]
    .filter(Boolean)
    .join('\n\n');
}
