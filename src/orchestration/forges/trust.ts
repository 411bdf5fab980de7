// Whose words on the forge are acted on.

import { clip } from '../../base/text/clip.ts';
import { UsageError } from '../../core/errors.ts';
import type { Connection } from './connection.ts';
import { type Comment, type Forge, hasLabel, type Issue } from './forge.ts';

const MARK = '<!-- hive:';
const MAX_COMMENTS_CHARACTERS = 80_000;

/** Ends whatever Hive writes, which may be under the name of a person whose own words count. */
export function markOf(key: string): string {
  return `${MARK}${key} -->`;
}

/** A page does not show HTML comments, so whoever labelled an issue has not seen them. */
export function visibleText(body: string): string {
  return body.replace(/(```[\s\S]*?```|`[^`\n]*`)|<!--[\s\S]*?(?:-->|$)/g, '$1').trim();
}

export async function byWriters<Said extends Omit<Comment, 'id'>>(forge: Forge, all: Said[]): Promise<Said[]> {
  const kept: Said[] = [];
  for (const said of all) {
    const isHives = said.body.split('\n').at(-1)?.startsWith(MARK);
    if (said.body && !isHives && (await forge.canWrite(said.user))) kept.push(said);
  }
  return kept;
}

/** The label alone proves nothing: an issue form can add it for anyone. */
export async function isVouchedFor({ forge, label }: Connection, issue: Issue): Promise<boolean> {
  if (await forge.canWrite(issue.user)) return true;
  return hasLabel(issue, label) && forge.canWrite(await forge.labeller(issue.number, label));
}

function numberOf({ address: { site, owner, repo } }: Connection, name: string): number {
  const home = `${site}/${owner}/${repo}/issues/`.toLowerCase();
  const text = name.trim().toLowerCase();
  const [, digits] = (text.startsWith(home) ? text.slice(home.length) : text).match(/^#?(\d{1,9})\/?([?#].*)?$/) ?? [];
  if (!digits) throw new UsageError(`--issue: give a number, or an address that starts with ${home}`);
  return Number(digits);
}

/** An issue as a task, by its number or address. */
export async function readIssue(connection: Connection, name: string): Promise<{ number: number; task: string }> {
  const { forge, label } = connection;
  const number = numberOf(connection, name);
  const issue = await forge.issue(number);
  if (issue.pull_request) throw new UsageError(`#${number} is a pull request, not an issue.`);
  if (issue.state !== 'open') throw new UsageError(`Issue #${number} is closed.`);
  if (!(await isVouchedFor(connection, issue))) {
    throw new UsageError(
      `The author of #${number} has no write access. Someone who has must read it and add the label "${label}".`,
    );
  }
  const comments = await byWriters(forge, await forge.comments(number));
  const said = comments.map(({ user, body }) => `Comment by ${user}: ${body}`).join('\n\n');
  const parts = [issue.title, visibleText(issue.body), clip(said, MAX_COMMENTS_CHARACTERS)];
  return { number, task: parts.filter(Boolean).join('\n\n') };
}
