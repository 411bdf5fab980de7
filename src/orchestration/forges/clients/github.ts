import * as z from 'zod';
import {
  type FailedJob,
  type Issue,
  isSameName,
  type Pull,
  type PullText,
  type Query,
  type Remark,
  type Repository,
  type Right,
  type User,
} from '../forge.ts';
import { failedGitHubJobs } from './github-ci.ts';
import { type ClientOptions, isAllowed } from './requests.ts';
import { RestApi } from './rest-api.ts';
import { RestForge } from './rest-forge.ts';
import { post, user } from './rest-shapes.ts';

const event = z.object({
  event: z.string(),
  actor: user,
  created_at: z.string(),
  label: z.object({ name: z.string() }).optional(),
});
const LAST_EDIT = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt editor { login __typename } } }
}`;
const lastEdit = z.object({
  repository: z.object({
    issue: z.object({
      lastEditedAt: z.string().nullable(),
      editor: z.object({ login: z.string(), __typename: z.string() }).nullable(),
    }),
  }),
});
const review = post.extend({ state: z.string() });
const lineComment = post.extend({
  path: z.string(),
  line: z.number().nullish(),
  pull_request_review_id: z.number().nullable(),
});

export class GitHub extends RestForge {
  constructor(options: ClientOptions) {
    super(new RestApi('github', options));
  }

  /** GitHub does not list a fine-grained token's permissions, so each is tried. */
  rights(): Right[] {
    const mayGet = (path: string): Promise<boolean> => isAllowed(this.api.get(path, z.unknown(), { per_page: 1 }));
    const mayGetOfCommit = async (list: string): Promise<boolean> =>
      mayGet(`/commits/${encodeURIComponent((await this.repository()).defaultBranch)}/${list}`);
    const optional: Right[] = [
      {
        name: 'Issues (write)',
        purpose: 'keep the board and the issues in step',
        isGranted: () => this.mayPost('/issues'),
      },
      { name: 'push access', purpose: 'ask who may write', isGranted: () => this.mayAskWhoWrites() },
      { name: 'Actions (read)', purpose: 'read failed jobs and their logs', isGranted: () => mayGet('/actions/runs') },
      { name: 'Commit statuses (read)', purpose: 'read commit statuses', isGranted: () => mayGetOfCommit('statuses') },
      {
        name: 'Checks (read), which fine-grained tokens cannot have',
        purpose: 'read the checks of apps other than Actions',
        isGranted: () => mayGetOfCommit('check-runs'),
      },
    ];
    return [
      { name: 'Pull requests (write)', purpose: 'open pull requests', isGranted: () => this.mayPost('/pulls') },
      ...optional.map((right) => ({ ...right, isOptional: true })),
    ];
  }

  /** The REST API lists new titles, but only the GraphQL API tells of an edit to the text. */
  async labellerAndEditors({ number }: Issue, label: string): Promise<(User | null)[]> {
    const events = await this.api.list(`/issues/${number}/events`, event);
    const added = events.findLast((one) => one.event === 'labeled' && isSameName(one.label?.name, label));
    if (!added) return [];
    const renamers = events.slice(events.indexOf(added)).flatMap((one) => (one.event === 'renamed' ? [one.actor] : []));
    const { lastEditedAt, editor } = (await this.api.query(LAST_EDIT, { number }, lastEdit)).repository.issue;
    const isEdited = Date.parse(lastEditedAt ?? '') >= Date.parse(added.created_at);
    const editors = [editor && { id: 0, name: editor.login, isBot: editor.__typename === 'Bot' }];
    return [added.actor, ...renamers, ...(isEdited ? editors : [])];
  }

  failedJobs(_pull: number, commit: string): Query<FailedJob>[] {
    return failedGitHubJobs(this.api, commit);
  }

  /** The REST API cannot change whether a pull request is a draft. */
  async editPull({ number, draft }: Pull, { title, body, draft: wanted }: PullText): Promise<void> {
    const path = `/pulls/${number}`;
    const node = z.object({ node_id: z.string() }).transform(({ node_id }) => node_id);
    if (wanted && !draft) await this.api.mutate('convertPullRequestToDraft', await this.api.get(path, node));
    const id = await this.api.send('PATCH', path, { title, body }, node);
    if (draft && !wanted) await this.api.mutate('markPullRequestReadyForReview', id);
  }

  protected async reviews(pull: number): Promise<Remark[]> {
    const all = await this.api.list(`/pulls/${pull}/reviews`, review);
    const reviews = all.filter(({ state }) => state === 'CHANGES_REQUESTED' || state === 'COMMENTED');
    if (reviews.length === 0) return [];
    const comments = await this.api.list(`/pulls/${pull}/comments`, lineComment);
    return reviews.flatMap(({ id, user, body }) => [
      { id: `review/${id}`, author: user, body },
      ...comments
        .filter((one) => one.pull_request_review_id === id)
        .map(({ id, user, body, path, line }) => ({
          id: `line/${id}`,
          author: user,
          body,
          place: line ? `${path}:${line}` : path,
        })),
    ]);
  }

  /** GitHub needs `head_repo` where one organisation owns both the fork and its parent. */
  protected fieldsOf(text: PullText, fork?: Repository): Record<string, unknown> {
    return { ...text, ...(fork && { head_repo: fork.path }) };
  }
}
