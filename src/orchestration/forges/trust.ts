// Whose words on the forge are acted on.

import { digest } from '../../base/text/digest.ts';
import type { Connection } from './connection.ts';
import { isForbidden } from './errors.ts';
import { type Authored, hasLabel, type Issue, isSameName, type User } from './forge.ts';
import { endsWithMark } from './markdown.ts';

const ACCEPTED = 'accepted-issues/';

/** Remembers its answers, so make a new one for each look at the forge: access may be withdrawn while a loop runs. */
export class Trust {
  readonly #connection: Connection;
  readonly #upstream: string | undefined;
  readonly #answers = new Map<string, boolean>();

  constructor(connection: Connection, upstream: string | undefined) {
    this.#connection = connection;
    this.#upstream = upstream;
  }

  /** What trusted people wrote, without what Hive itself wrote under one of their names. */
  async filter<Text extends Authored>(all: Text[]): Promise<(Text & { author: User })[]> {
    const kept: (Text & { author: User })[] = [];
    for (const text of all) {
      const { author, body } = text;
      if (author && body && !endsWithMark(body) && (await this.#trusts(author))) kept.push({ ...text, author });
    }
    return kept;
  }

  /** The label alone proves nothing: an issue form can add it for anyone, and the text can be changed under it. */
  async acceptsIssue(issue: Issue): Promise<boolean> {
    const { forgeAt, label, project } = this.#connection;
    if (await this.#trusts(issue.author)) return true;
    const people = hasLabel(issue, label) ? await forgeAt(this.#upstream).labellerAndEditors(issue, label) : [];
    // On Gitea, even Hive's own pull request makes an issue look edited.
    const text = digest([issue.url, issue.title, issue.body]);
    const wasAccepted = project.state.get(ACCEPTED + text);
    for (const person of wasAccepted ? people.slice(0, 1) : people) if (!(await this.#trusts(person))) return false;
    if (people.length > 0) project.state.setWithin(ACCEPTED, text, true, { entries: 1000, bytes: 100_000 });
    return people.length > 0;
  }

  async #trusts(user: User | null): Promise<boolean> {
    if (!user) return false;
    if (this.#connection.config.forge?.trusted?.some((name) => isSameName(name, user.name))) return true;
    const answer = this.#answers.get(user.name) ?? (!user.isBot && (await this.#canWrite(user)));
    this.#answers.set(user.name, answer);
    return answer;
  }

  /** From a fork, those who may write to the fork count too. */
  async #canWrite(user: User): Promise<boolean> {
    const { forgeAt, notice } = this.#connection;
    const upstream = this.#upstream;
    if (await forgeAt().canWrite(user)) return true;
    if (!upstream) return false;
    return forgeAt(upstream)
      .canWrite(user)
      .catch((error: unknown) => {
        // GitHub and Gitea do not tell an outside contributor who may write.
        if (!isForbidden(error)) throw error;
        if (isSameName(upstream.split('/')[0], user.name)) return true;
        notice(
          `Hive may not ask whether ${user.name} can write to ${upstream}, and ignores them. To hear them, add the name to forge.trusted.`,
        );
        return false;
      });
  }
}
