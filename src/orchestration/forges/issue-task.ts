import { clip } from '../../base/text/clip.ts';
import { UsageError } from '../../core/errors.ts';
import type { Connection } from './connection.ts';
import { visibleText } from './markdown.ts';
import { Trust } from './trust.ts';

const MAX_COMMENTS_CHARACTERS = 80_000;

function numberOf(repositoryUrl: string, name: string): number {
  const text = name.trim().toLowerCase();
  const starts = ['issues', '-/issues', '-/work_items'].map((list) => `${repositoryUrl.toLowerCase()}/${list}/`);
  const rest = text.slice(starts.find((start) => text.startsWith(start))?.length);
  const [, digits] = rest.match(/^#?(\d{1,9})\/?([?#].*)?$/) ?? [];
  if (!digits) throw new UsageError(`--issue: give a number, or the address of an issue of ${repositoryUrl}`);
  return Number(digits);
}

/** An issue as a task, by its number or address. `forPull` says that the task will be shown in a pull request. */
export async function readIssue(
  connection: Connection,
  name: string,
  forPull?: boolean,
): Promise<{ number: number; task: string }> {
  const { address, label } = connection;
  const upstream = await connection.findUpstream();
  const forge = connection.forgeAt(upstream);
  const trust = new Trust(connection, upstream);
  const number = numberOf(`${address.site}/${upstream ?? address.path}`, name);
  const issue = await forge.issue(number);
  if (issue.isPull) throw new UsageError(`#${number} is a pull request, not an issue. Give the number of an issue.`);
  if (!issue.isOpen) throw new UsageError(`Issue #${number} is closed.`, { inTerminal: 'Reopen it first.' });
  if (issue.isConfidential && forPull) {
    throw new UsageError(`Issue #${number} is confidential, and a merge request would show its text. Leave out --pr.`);
  }
  if (!(await trust.acceptsIssue(issue))) {
    const hint = upstream ? ' From a fork, Hive may be unable to ask who has: name them in forge.trusted.' : '';
    throw new UsageError(
      `The author of #${number} has no write access. Someone who has must read it and add the label "${label}", and add it anew after each edit by the author.${hint}`,
    );
  }
  const comments = await trust.filter(await forge.comments(number));
  const said = comments.map(({ author, body }) => `Comment by ${author.name}: ${body}`).join('\n\n');
  const parts = [issue.title, visibleText(issue.body), clip(said, MAX_COMMENTS_CHARACTERS)];
  return { number, task: parts.filter(Boolean).join('\n\n') };
}
