import { groupAttention } from '../../../base/text/attention.ts';
import type { Brief } from '../../../base/text/brief.ts';
import { count } from '../../../base/text/count.ts';
import { describeFinding } from '../../../base/text/findings.ts';
import type { IncomingCommit } from '../../../core/schemas/change.ts';
import { indent, lines, paint } from '../terminal.ts';

/** So that a brief fits a screen. */
const ITEMS_OF_A_KIND = 3;

function part(heading: string, items: string[]): string | false {
  return items.length > 0 && lines(heading, ...items.map((item) => `  - ${indent(indent(item)).trim()}`));
}

/** With `rest`, long lists are cut, and it names the command that prints them whole. */
export function renderBrief(
  { changed, proved, attention, notChecked }: Omit<Brief, 'headline'>,
  rest?: string,
): string {
  const groups = groupAttention(attention, rest ? ITEMS_OF_A_KIND : undefined);
  return lines(
    changed && `${paint('bold', 'Changed')}: ${changed}`,
    part(paint('bold', 'Proved'), proved),
    ...groups.map(({ title, advice, items, more }) =>
      part(`${paint('yellow', title)}: ${advice}`, [
        ...items.map(describeFinding),
        ...(more > 0 ? [`and ${more} more: ${paint('cyan', rest ?? '')}`] : []),
      ]),
    ),
    part(paint('bold', 'Not checked'), notChecked),
  );
}

/** A sentence that holds for every one of several changes is said once, below them. */
export function renderCommits(commits: (IncomingCommit & { task?: string | null })[]): string {
  const isShared = (sentence: string): boolean =>
    commits.length > 1 && commits.every(({ notChecked }) => notChecked.includes(sentence));
  return lines(
    ...commits.map(({ commit, subject, run, task, proved, attention, notChecked }) => {
      const brief = { proved: [], attention, notChecked: notChecked.filter((sentence) => !isShared(sentence)) };
      const names = [task, commit.slice(0, 8), run ? `run ${run}` : 'not by Hive'].filter(Boolean).join(', ');
      const mark = attention.length > 0 || !run ? paint('yellow', '!') : paint('green', '✓');
      const facts = proved.map((sentence) => sentence.replace(/\.?$/, '.')).join(' ');
      const details = lines(
        facts ? paint('dim', facts) : null,
        renderBrief(brief, run ? `hive show ${run}` : undefined) || null,
      );
      return lines(`${mark} ${paint('bold', subject)} (${names})`, indent(details) || null);
    }),
    part(paint('bold', 'Not checked, in any of them'), commits[0]?.notChecked.filter(isShared) ?? []),
  );
}

/** Undefined where none of them needs a look. */
export function describeNeed(commits: Pick<IncomingCommit, 'attention'>[]): string | undefined {
  const needy = commits.filter(({ attention }) => attention.length > 0).length;
  if (needy === 0) return undefined;
  return `${needy} of ${count(commits.length, 'change')} ${needy === 1 ? 'needs' : 'need'} a look`;
}
