import * as z from 'zod';
import {
  comment,
  describeJob,
  Forge,
  isSameLabel,
  login,
  type Pull,
  type PullText,
  prose,
  type Remark,
} from './forge.ts';

const event = z.object({ event: z.string(), actor: login, label: z.object({ name: z.string() }).optional() });
const review = comment.extend({ state: z.string() });
const lineComment = comment.extend({
  path: z.string(),
  line: z.number().nullish(),
  pull_request_review_id: z.number().nullable(),
});
const status = z.object({ state: z.string(), context: z.string(), description: prose, target_url: prose });
const checkRun = z.object({
  name: z.string(),
  conclusion: z.string().nullable(),
  html_url: prose,
  output: z.object({ title: prose, summary: prose, text: prose }),
});

export class GitHub extends Forge {
  async labeller(issue: number, label: string): Promise<string | null> {
    const events = await this.api.list(`/issues/${issue}/events`, event);
    return events.findLast((one) => one.event === 'labeled' && isSameLabel(one.label?.name, label))?.actor ?? null;
  }

  async remarks(pull: number): Promise<Remark[]> {
    const all = await this.api.list(`/pulls/${pull}/reviews`, review);
    const reviews = all.filter(({ state }) => state === 'CHANGES_REQUESTED' || state === 'COMMENTED');
    if (reviews.length === 0) return [];
    const comments = await this.api.list(`/pulls/${pull}/comments`, lineComment);
    return reviews.flatMap(({ id, user, body }) => [
      { id: `review/${id}`, user, body },
      ...comments
        .filter((one) => one.pull_request_review_id === id)
        .map((one) => ({ ...one, id: `line/${one.id}`, place: one.line ? `${one.path}:${one.line}` : one.path })),
    ]);
  }

  async redChecks(commit: string): Promise<string[]> {
    const statuses = await this.api.list(`/commits/${commit}/statuses`, status);
    const runs = await this.api.list(`/commits/${commit}/check-runs`, checkRun);
    return [
      // The newest of each context comes first.
      ...statuses
        .filter((one) => statuses.find(({ context }) => context === one.context) === one)
        .filter(({ state }) => state === 'failure' || state === 'error')
        .map(({ context, description, target_url }) => describeJob(context, description, target_url)),
      ...runs
        .filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out')
        .map(({ name, output, html_url }) => describeJob(name, output.title, output.summary, output.text, html_url)),
    ];
  }

  /** The REST API cannot change whether it is a draft. */
  async editPull({ number, node_id, draft }: Pull, { title, body, draft: wanted }: PullText): Promise<void> {
    if (wanted && !draft) await this.api.mutate('convertPullRequestToDraft', node_id);
    await this.api.send('PATCH', `/pulls/${number}`, { title, body }, z.unknown());
    if (draft && !wanted) await this.api.mutate('markPullRequestReadyForReview', node_id);
  }

  protected fieldsOf(text: PullText): Record<string, unknown> {
    return { ...text };
  }
}
