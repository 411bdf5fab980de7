// The repository's pull request template.

import { posix } from 'node:path';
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
  if (wanted && !path) throw new UsageError(`forge.template: the base branch has no file ${wanted}.`);
  if (!path) return undefined;
  const text = (await git(project.root, ['cat-file', 'blob', `${commit}:${path}`]))
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  // Gitea's templates may start with settings.
  return text.replace(/^---\n\w+:[\s\S]*?\n---\n/, '').trim();
}

/** Comments and code blocks are matched only to pass over what is inside them. */
const PASSED_OVER = /<!--[\s\S]*?-->|```[\s\S]*?```/;
/** A heading, or a line that is bold or ends in a colon, and the empty bullets that wait for its answer. */
const QUESTION = /^(#{1,6} .*|\*\*.+\*\*:?|[A-Z].*:)$((?:\s*^[*-] *$)*)/;
const BLANK_ISSUE = /^((?:fixes|closes|resolves):? #) *$/;

function replaceVisible(text: string, pattern: RegExp, replace: (...groups: string[]) => string | undefined): string {
  return text.replace(
    new RegExp(`${PASSED_OVER.source}|${pattern.source}`, 'gim'),
    (match, first: string | undefined, second: string) => (first && replace(first, second)) ?? match,
  );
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
  const linked = closes ? replaceVisible(template, BLANK_ISSUE, (start) => `${start}${closes}`) : template;
  const filled = replaceVisible(linked, QUESTION, (heading, bullets) => {
    // A plain line may be an instruction, such as "Run the tests:". It asks only if empty bullets follow.
    if (!/^[#*]/.test(heading) && !bullets) return undefined;
    const [question, answer] = [...answers].find(([pattern]) => pattern.test(heading)) ?? [];
    if (!question) return undefined;
    answers.delete(question);
    return bullets ? `${heading}\n\n${bullets.trim()[0]} ${answer}` : `${heading}\n\n${answer}\n`;
  });
  return answers.has(SUMMARY_HEADING) ? `${summary}\n\n${filled}` : filled;
}
