// Text on its way to and from a forge.

import { literal } from '../../base/text/brief-markdown.ts';
import { withoutComments } from '../../base/text/markdown.ts';

const MARK = '<!-- hive:';

/** An invisible line that marks a text as Hive's, since Hive may write under the name of a person whose words count. */
export function markOf(key: string): string {
  return `${MARK}${key} -->`;
}

export function endsWithMark(body: string): boolean {
  return body.slice(body.lastIndexOf('\n') + 1).startsWith(MARK);
}

/** A page does not show HTML comments, so whoever labelled an issue has not seen them. */
export function visibleText(body: string): string {
  return withoutComments(body).trim();
}

/** One paragraph that stays text. GitLab would run a line such as "/merge" as a command. */
export function paragraph(text: string): string {
  return literal(text).replace(/^\//, '\\/');
}
