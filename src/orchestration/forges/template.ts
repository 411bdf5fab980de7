// The repository's pull request template.

import { posix } from 'node:path';
import type { List, RootContent } from 'mdast';
import { endOf, parseMarkdown, sourceOf, startOf } from '../../base/text/markdown.ts';
import { UsageError } from '../../core/errors.ts';
import { fields, git } from '../../services/workspace/git.ts';
import type { Connection } from './connection.ts';

const FOLDERS = ['.github/', '.gitea/', '.gitlab/merge_request_templates/', 'docs/', '.'];
const GITLAB_NAMES = ['.gitlab/merge_request_templates/default'];
const GITHUB_NAMES = ['.github/', '', 'docs/'].map((folder) => `${folder}pull_request_template`);
/** Where each forge looks for the default template, in its order, in lower case and without the extension. */
const NAMES = { github: GITHUB_NAMES, gitlab: GITLAB_NAMES, gitea: ['.gitea/pull_request_template', ...GITHUB_NAMES] };

const SUMMARY_HEADING =
  /\b(summary|description|describe|overview|what|solution)\b|^\W*(proposed changes|changes(\W*$| proposed| made| in this))/i;
const TESTING_HEADING = /\b(test(s|ed|ing)?|verif\w+|validat\w+)\b/i;

/** The template as `commit` has it, so that a change cannot bring its own. */
export async function readTemplate(
  { project, config, address }: Connection,
  commit: string,
): Promise<string | undefined> {
  const chosen = config.forge?.template;
  if (chosen === false) return undefined;
  const wanted = chosen && posix.normalize(chosen.replaceAll('\\', '/'));
  const files = fields(
    await git(project.root, ['ls-tree', '-z', '--name-only', commit, '--', ...(wanted ? [wanted] : FOLDERS)]),
  );
  const named = (name: string): string[] =>
    files.filter((file) => file.toLowerCase().replace(/\.(md|txt)$/, '') === name);
  const path = wanted ? files.find((file) => file === wanted) : NAMES[address.type].flatMap(named)[0];
  if (wanted && !path)
    throw new UsageError(
      `forge.template: the base branch has no file ${wanted}. Correct the path in hive.yaml, or set it to false.`,
    );
  if (!path) return undefined;
  const text = (await git(project.root, ['cat-file', 'blob', `${commit}:${path}`]))
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  // Gitea's templates may start with settings.
  return text.replace(/^---\n\w+:[\s\S]*?\n---\n/, '').trim();
}

const BLANK_ISSUE = /^((?:fixes|closes|resolves):? #) *$/gim;

interface Edit {
  from: number;
  to: number;
  text: string;
}

function isBlankList(node: RootContent | undefined): node is List {
  return node?.type === 'list' && node.children.every(({ children }) => children.length === 0);
}

/** A heading and a bold line ask. A plain line may be an instruction, such as "Run the tests:", unless blanks follow. */
function asks(node: RootContent, next: RootContent | undefined): boolean {
  if (node.type !== 'paragraph') return node.type === 'heading';
  const [first, ...rest] = node.children;
  const isBold = first?.type === 'strong' && rest.every((part) => part.type === 'text' && part.value === ':');
  return isBold || isBlankList(next);
}

function answerAfter(template: string, node: RootContent, next: RootContent | undefined, answer: string): Edit {
  if (!isBlankList(next)) return { from: endOf(node), to: endOf(node), text: `\n\n${answer}\n` };
  return { from: endOf(node), to: endOf(next), text: `\n\n${sourceOf(template, [next]).split(/\s/, 1)} ${answer}` };
}

/**
 * Answers the first heading that asks what changed, and the first that asks how it was tested, and completes a bare
 * "Fixes #" with the issue that the work `closes`. No box is ticked.
 */
export function fillTemplate(template: string, summary: string, closes?: number): string {
  const answers = new Map([
    [TESTING_HEADING, "See Hive's report below."],
    [SUMMARY_HEADING, summary],
  ]);
  const nodes = parseMarkdown(template).children;
  const edits = nodes.flatMap((node, index): Edit[] => {
    const source = template.slice(startOf(node), endOf(node));
    const [question, answer] = [...answers].find(([pattern]) => pattern.test(source)) ?? [];
    if (question && answer && asks(node, nodes[index + 1])) {
      answers.delete(question);
      return [answerAfter(template, node, nodes[index + 1], answer)];
    }
    if (!closes || node.type !== 'paragraph') return [];
    return [{ from: startOf(node), to: endOf(node), text: source.replace(BLANK_ISSUE, (_, start) => start + closes) }];
  });
  const filled = edits.reduceRight((all, { from, to, text }) => all.slice(0, from) + text + all.slice(to), template);
  return answers.has(SUMMARY_HEADING) ? `${summary}\n\n${filled}` : filled;
}
