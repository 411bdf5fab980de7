import * as z from 'zod';
import {
  type FailedJob,
  type Issue,
  isSameName,
  type Pull,
  type PullText,
  type Query,
  type Remark,
  type Right,
  type User,
} from '../forge.ts';
import { type ClientOptions, prose } from './requests.ts';
import { RestApi } from './rest-api.ts';
import { RestForge } from './rest-forge.ts';
import { post } from './rest-shapes.ts';

const event = post.extend({
  type: z.string(),
  created_at: z.string(),
  label: z.object({ name: z.string() }).nullish(),
});
/** Older servers do not count the versions of an issue's text. */
const changes = z.object({ updated_at: z.string(), content_version: z.number().optional() });
const review = post.extend({ state: z.string(), dismissed: z.boolean(), comments_count: z.number() });
const lineComment = post.extend({ path: z.string(), position: z.number() });
const status = z.object({ id: z.number(), status: z.string(), context: prose, description: prose, target_url: prose });
/** The body of a label event that adds the label. */
const ADDED = '1';

export class Gitea extends RestForge {
  constructor(options: ClientOptions) {
    super(new RestApi('gitea', options));
  }

  rights(): Right[] {
    return [
      { name: 'write:repository', purpose: 'open pull requests', isGranted: () => this.mayPost('/pulls') },
      { name: 'write:issue', purpose: 'follow issues and comments', isGranted: () => this.mayPost('/issues') },
      {
        name: "a repository admin's role",
        purpose: 'ask who may write',
        isOptional: true,
        isGranted: () => this.mayAskWhoWrites(),
      },
    ];
  }

  /** Gitea does not tell when the text was edited or by whom. So any change since the label may be the author's edit. */
  async labellerAndEditors({ number, author }: Issue, label: string): Promise<(User | null)[]> {
    const events = await this.api.list(`/issues/${number}/timeline`, event);
    const added = events.findLast(
      (one) => one.type === 'label' && one.body === ADDED && isSameName(one.label?.name, label),
    );
    if (!added) return [];
    const renamers = events
      .slice(events.indexOf(added))
      .flatMap((one) => (one.type === 'change_title' ? [one.user] : []));
    const { updated_at, content_version } = await this.api.get(`/issues/${number}`, changes);
    // The label itself changes the issue, and that may be dated a second later.
    const mayBeEdited = content_version !== 0 && Date.parse(updated_at) > Date.parse(added.created_at) + 1000;
    return [added.user, ...renamers, ...(mayBeEdited ? [author] : [])];
  }

  failedJobs(_pull: number, commit: string): Query<FailedJob>[] {
    const read = async (): Promise<FailedJob[]> => {
      const statuses = (await this.api.list(`/commits/${commit}/statuses`, status)).sort((a, b) => a.id - b.id);
      return [...new Map(statuses.map((one) => [one.context, one])).values()]
        .filter((one) => one.status === 'failure' || one.status === 'error')
        .map(({ context, description, target_url }) => ({ name: context, details: [description, target_url] }));
    };
    return [{ subject: 'commit statuses', read }];
  }

  async editPull({ number }: Pull, text: PullText): Promise<void> {
    await this.api.send('PATCH', `/pulls/${number}`, this.fieldsOf(text), z.unknown());
  }

  protected async reviews(pull: number): Promise<Remark[]> {
    const remarks: Remark[] = [];
    const reviews = await this.api.list(`/pulls/${pull}/reviews`, review);
    for (const { id, user, body, state, dismissed, comments_count } of reviews) {
      if (dismissed || (state !== 'REQUEST_CHANGES' && state !== 'COMMENT')) continue;
      remarks.push({ id: `review/${id}`, author: user, body });
      const path = `/pulls/${pull}/reviews/${id}/comments`;
      for (const one of comments_count > 0 ? await this.api.get(path, z.array(lineComment)) : []) {
        const place = one.position ? `${one.path}:${one.position}` : one.path;
        remarks.push({ id: `line/${one.id}`, author: one.user, body: one.body, place });
      }
    }
    return remarks;
  }

  /** Gitea knows a draft by its title. */
  protected fieldsOf({ title, body, draft }: PullText): Record<string, unknown> {
    const bare = title.replace(/^WIP: /, '');
    return { title: draft ? `WIP: ${bare}` : bare, body };
  }
}
