import * as z from 'zod';
import { hasStatus, ifGone } from '../errors.ts';
import type {
  Comment,
  FailedJob,
  Forge,
  Issue,
  Pull,
  PullSource,
  PullText,
  Query,
  Remark,
  Repository,
  Right,
  User,
} from '../forge.ts';
import { hasLabel } from '../forge.ts';
import { isAllowed } from './requests.ts';
import type { RestApi } from './rest-api.ts';
import { comment, issue, pull, repository } from './rest-shapes.ts';

/** Both forges write a fork's branch as "owner:branch". */
function headOf({ branch, fork }: PullSource): string {
  return fork ? `${fork.path.split('/')[0]}:${branch}` : branch;
}

/** What GitHub and Gitea do alike. */
export abstract class RestForge implements Forge {
  protected readonly api: RestApi;

  constructor(api: RestApi) {
    this.api = api;
  }

  abstract rights(): Right[];
  abstract labellerAndEditors(issue: Issue, label: string): Promise<(User | null)[]>;
  abstract failedJobs(pull: number, commit: string): Query<FailedJob>[];
  abstract editPull(pull: Pull, text: PullText): Promise<void>;
  protected abstract reviews(pull: number): Promise<Remark[]>;
  protected abstract fieldsOf(text: PullText, fork?: Repository): Record<string, unknown>;

  repository(): Promise<Repository> {
    return this.api.get('', repository);
  }

  async canWrite({ name }: Pick<User, 'name'>): Promise<boolean> {
    const { permission } = await this.api
      .get(`/collaborators/${encodeURIComponent(name)}/permission`, z.object({ permission: z.string() }))
      .catch(ifGone({ permission: 'none' }));
    return ['write', 'admin', 'owner'].includes(permission);
  }

  issue(number: number): Promise<Issue> {
    return this.api.get(`/issues/${number}`, issue);
  }

  async issues(label?: string): Promise<Issue[]> {
    const found = await this.api.list('/issues', issue, label ? { state: 'open', labels: label } : { state: 'all' });
    // Gitea answers a label that it does not know with every issue.
    return found.filter((one) => !one.isPull && (!label || hasLabel(one, label))).sort((a, b) => a.number - b.number);
  }

  openIssue(title: string, body: string): Promise<Issue> {
    return this.api.send('POST', '/issues', { title, body }, issue);
  }

  async closeIssue(number: number): Promise<void> {
    await this.api.send('PATCH', `/issues/${number}`, { state: 'closed' }, issue);
  }

  comments(number: number): Promise<Comment[]> {
    return this.api.list(`/issues/${number}/comments`, comment);
  }

  async comment(number: number, body: string): Promise<void> {
    await this.api.send('POST', `/issues/${number}/comments`, { body }, comment);
  }

  pull(number: number): Promise<Pull> {
    return this.api.get(`/pulls/${number}`, pull);
  }

  async findPull(source: PullSource): Promise<Pull | undefined> {
    const open = await this.api.list('/pulls', pull, { state: 'open', ...(source.fork && { head: headOf(source) }) });
    return open.find((one) => one.branch === source.branch && one.sourceId === (source.fork?.id ?? one.targetId));
  }

  openPull(source: PullSource, base: string, text: PullText): Promise<Pull> {
    return this.api.send('POST', '/pulls', { head: headOf(source), base, ...this.fieldsOf(text, source.fork) }, pull);
  }

  remarks(number: number): Query<Remark>[] {
    const comments = async (): Promise<Remark[]> =>
      (await this.comments(number)).map((one) => ({ ...one, id: `comment/${one.id}` }));
    return [
      { subject: 'reviews', read: () => this.reviews(number) },
      { subject: 'comments on pull requests', read: comments },
    ];
  }

  /** Posts nothing but an empty object. A token that may post hears that fields are missing, and nothing is made. */
  protected mayPost(path: string): Promise<boolean> {
    const posting = this.api.send('POST', path, { data: {} }, z.unknown()).catch((error: unknown) => {
      if (!hasStatus(error, 422)) throw error;
    });
    return isAllowed(posting);
  }

  /** Asks about the repository's owner, since Gitea answers only admins about anyone but themselves. */
  protected async mayAskWhoWrites(): Promise<boolean> {
    const [owner = ''] = (await this.repository()).path.split('/');
    return isAllowed(this.canWrite({ name: owner }));
  }
}
