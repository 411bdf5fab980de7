import { describeFinding } from '../../base/text/findings.ts';
import { formatSpend } from '../../base/text/spend.ts';
import { describeCheck } from '../../core/evidence.ts';
import { describeDepth, NOTHING_TURNED_GREEN } from '../../core/gaps.ts';
import type { Receipt } from './schema.ts';

type Section = [heading: string, lines: string[]];

function sectionsOf(receipt: Receipt): Section[] {
  const { plan, agents, reviews, spend } = receipt;
  const sections: Section[] = [
    ['Task', [receipt.task]],
    ['Plan', plan ? [plan.summary, ...plan.steps] : []],
    ['Agents', agents.map(({ phase, agent, model }) => `${phase}: ${agent}${model ? ` (${model})` : ''}`)],
    ['Checks', receipt.checks.map(describeCheck)],
    ['Failed before, pass now', receipt.redToGreen.length > 0 ? receipt.redToGreen : [NOTHING_TURNED_GREEN]],
    ['What the tests hold', describeDepth(receipt)],
    ['Approved gaps', receipt.approvedGaps ?? []],
    ["The examiner's unseen tests that pass", receipt.unseenTests ?? []],
    ['Tests that caught an earlier version', (receipt.heldTests ?? []).map(({ file, by }) => `${file}, by the ${by}`)],
    ['Old tests were edited in', receipt.editedTests ?? []],
    [`Changed tests, approved by the ${receipt.testChangesApprovedBy}`, receipt.testChanges],
    [
      'Reviews',
      reviews.flatMap(({ agent, score, summary, findings }) => [
        `${agent}: pass, score ${score}${summary ? `. ${summary}` : ''}`,
        ...findings.map((finding) => `${agent} notes: ${describeFinding(finding)}`),
      ]),
    ],
    [
      'Outvoted reviewers',
      (receipt.dissent ?? []).flatMap(({ agent, message, findings }) => [
        `${agent}: ${message}`,
        ...findings.map((finding) => `${agent} found: ${describeFinding(finding)}`),
      ]),
    ],
    ['Cost', spend ? [formatSpend(spend)] : []],
    ['Not checked', receipt.notChecked],
    ['Binding', [`tree ${receipt.tree}`, `base ${receipt.base}`]],
  ];
  return sections.filter(([, lines]) => lines.length > 0);
}

export function receiptAsText(receipt: Receipt): string {
  const indent = (line: string): string => line.trim().replace(/^/gm, '  ');
  return sectionsOf(receipt)
    .map(([heading, lines]) => [heading, ...lines.map(indent)].join('\n'))
    .join('\n');
}

/** What agents and users wrote stays text: it cannot add a heading, a link, a mention or HTML. */
export function literal(line: string): string {
  return line
    .trim()
    .replace(/[\\`*_[\]<>#|~&!]|^\s*[-+=]/gm, (mark) => `\\${mark.trim()}`)
    .replaceAll('@', '@&#8203;')
    .replace(/\s*\n\s*/g, '<br>');
}

export function receiptAsMarkdown(receipt: Receipt): string {
  const sections = sectionsOf(receipt).map(
    ([heading, lines]) => `### ${literal(heading)}\n\n${lines.map((line) => `- ${literal(line)}`).join('\n')}`,
  );
  return ['## Hive receipt', ...sections].join('\n\n');
}
