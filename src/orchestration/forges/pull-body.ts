import { briefOf, changeOf } from '../../base/text/brief.ts';
import { briefAsMarkdown } from '../../base/text/brief-markdown.ts';
import { clip } from '../../base/text/clip.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Receipt } from '../../services/receipts/schema.ts';
import { markOf, paragraph } from './markdown.ts';

/** GitHub takes 65,536. */
const MAX_BODY_CHARACTERS = 60_000;
const MIN_REPORT_CHARACTERS = 2000;
/** What stands above this mark is the template, or what people wrote. Hive rewrites only what follows it. */
const REPORT_MARK = markOf('report');
/** A body that is nothing but Hive's report has no mark. */
const REPORT_START =
  /^((Closes|For) #\d+\.\n\n)?(\*\*(Nobody reviewed|The receipt covers) .*\n\n)*## (Hive receipt|Not verified)$/m;

/** The part of a pull request's body that an update keeps. */
export function introductionOf(body: string): string {
  const end = body.includes(REPORT_MARK) ? body.indexOf(REPORT_MARK) : body.search(REPORT_START);
  return (end < 0 ? body : body.slice(0, end)).trim();
}

/** What Hive saw of the change, and the issue that it is for. `coversAll` says that the base branch has the run's start. */
export function reportOn(
  run: RunResult,
  receipt: Receipt | null,
  { issue, coversAll }: { issue?: number; coversAll: boolean },
): string {
  const brief = briefOf(run);
  const isLost = !receipt && run.status !== 'unverified';
  const paragraphs = [
    issue && `${receipt ? 'Closes' : 'For'} #${issue}.`,
    receipt?.reviews.length === 0 && '**Nobody reviewed this change.** Hive only ran the checks below.',
    receipt &&
      !coversAll &&
      `**The receipt covers only what changed after ${run.base}.** The base branch lacks that commit.`,
    // The run's own branch is not on the forge.
    briefAsMarkdown(receipt ? 'Hive receipt' : 'Not verified', {
      ...brief,
      changed: changeOf({ ...run, branch: null }),
      ...(isLost && { headline: 'Its receipt is gone, so Hive has no proof of this change', proved: [] }),
    }),
    receipt && `<details><summary>What was asked</summary>\n\n${paragraph(receipt.task)}\n\n</details>`,
    receipt && `For the tree ${receipt.tree}, from ${receipt.base}. \`hive verify\` checks it again.`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

export function joinBody(introduction: string, report: string): string {
  const clipped = clip(report, Math.max(MAX_BODY_CHARACTERS - introduction.length, MIN_REPORT_CHARACTERS));
  return introduction ? [introduction, REPORT_MARK, clipped].join('\n\n') : clipped;
}
