import * as z from 'zod';
import { comment, describeJob, Forge, isSameLabel, type Pull, type PullText, prose, type Remark } from './forge.ts';

const event = comment.extend({ type: z.string(), label: z.object({ name: z.string() }).nullish() });
const review = comment.extend({ state: z.string(), dismissed: z.boolean(), comments_count: z.number() });
const lineComment = comment.extend({ path: z.string(), position: z.number() });
const status = z.object({ id: z.number(), status: z.string(), context: prose, description: prose, target_url: prose });
/** The body of a label event that adds the label. */
const ADDED = '1';

export class Gitea extends Forge {
  async labeller(issue: number, label: string): Promise<string | null> {
    const events = await this.api.list(`/issues/${issue}/timeline`, event);
    const added = events.filter(({ type, body }) => type === 'label' && body === ADDED);
    return added.findLast((one) => isSameLabel(one.label?.name, label))?.user ?? null;
  }

  async remarks(pull: number): Promise<Remark[]> {
    const remarks: Remark[] = [];
    const reviews = await this.api.list(`/pulls/${pull}/reviews`, review);
    for (const { id, user, body, state, dismissed, comments_count } of reviews) {
      if (dismissed || (state !== 'REQUEST_CHANGES' && state !== 'COMMENT')) continue;
      remarks.push({ id: `review/${id}`, user, body });
      const path = `/pulls/${pull}/reviews/${id}/comments`;
      for (const one of comments_count > 0 ? await this.api.get(path, z.array(lineComment)) : []) {
        remarks.push({ ...one, id: `line/${one.id}`, place: one.position ? `${one.path}:${one.position}` : one.path });
      }
    }
    return remarks;
  }

  async redChecks(commit: string): Promise<string[]> {
    const statuses = (await this.api.list(`/commits/${commit}/statuses`, status)).sort((a, b) => a.id - b.id);
    return [...new Map(statuses.map((one) => [one.context, one])).values()]
      .filter((one) => one.status === 'failure' || one.status === 'error')
      .map(({ context, description, target_url }) => describeJob(context, description, target_url));
  }

  async editPull({ number }: Pull, text: PullText): Promise<void> {
    await this.api.send('PATCH', `/pulls/${number}`, this.fieldsOf(text), z.unknown());
  }

  /** Gitea knows a draft by its title. */
  protected fieldsOf({ title, body, draft }: PullText): Record<string, unknown> {
    return { title: draft ? `WIP: ${title}` : title, body };
  }
}
