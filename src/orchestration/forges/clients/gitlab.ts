import * as z from 'zod';
import { ifGone } from '../errors.ts';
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
import { isSameName } from '../forge.ts';
import { GitLabApi } from './gitlab-api.ts';
import { failedGitLabJobs } from './gitlab-ci.ts';
import { edits, issue, labelEvent, mergeRequest, notes, project } from './gitlab-shapes.ts';
import { type ClientOptions, isAllowed } from './requests.ts';

/** The lowest role that may push. */
const DEVELOPER = 30;
const PAGE = { perPage: 100 };

/** GitLab knows a draft by its title. */
function titleOf({ title, draft }: PullText): string {
  const bare = title.replace(/^Draft: /, '');
  return draft ? `Draft: ${bare}` : bare;
}

export class GitLab implements Forge {
  readonly #api: GitLabApi;

  constructor(options: ClientOptions) {
    this.#api = new GitLabApi(options);
  }

  repository(): Promise<Repository> {
    return this.#api.request('reading the project', project, ({ Projects }, path) => Projects.show(path));
  }

  rights(): Right[] {
    const hasApiScope = (): Promise<boolean> =>
      this.#api
        .request("reading the token's scopes", z.object({ scopes: z.array(z.string()) }), (client) =>
          client.PersonalAccessTokens.show(),
        )
        .then(({ scopes }) => scopes.includes('api'));
    const mayReadJobs = (): Promise<boolean> =>
      isAllowed(
        this.#api.request('listing jobs', z.unknown(), ({ Jobs }, path) => Jobs.all(path, { perPage: 1, maxPages: 1 })),
      );
    return [
      { name: 'the scope "api"', purpose: 'open merge requests or comment', isGranted: hasApiScope },
      { name: 'access to CI/CD', purpose: 'read failed jobs and their logs', isOptional: true, isGranted: mayReadJobs },
    ];
  }

  async canWrite({ id }: User): Promise<boolean> {
    const member = z.object({ access_level: z.number() });
    const { access_level } = await this.#api
      .request('reading a member', member, ({ ProjectMembers }, path) =>
        ProjectMembers.show(path, id, { includeInherited: true }),
      )
      .catch(ifGone({ access_level: 0 }));
    return access_level >= DEVELOPER;
  }

  issue(number: number): Promise<Issue> {
    return this.#api.request(`reading issue ${number}`, issue, ({ Issues }, projectId) =>
      Issues.show(number, { projectId }),
    );
  }

  async issues(label?: string): Promise<Issue[]> {
    const filter = label ? { state: 'opened', labels: label } : {};
    const found = await this.#api.request('listing issues', z.array(issue), ({ Issues }, projectId) =>
      Issues.all({ projectId, ...filter, ...PAGE }),
    );
    return found.sort((a, b) => a.number - b.number);
  }

  async labellerAndEditors({ number }: Issue, label: string): Promise<(User | null)[]> {
    const events = await this.#api.request('listing label events', z.array(labelEvent), (client, path) =>
      client.IssueLabelEvents.all(path, number, PAGE),
    );
    const additions = events.filter((one) => one.action === 'add' && isSameName(one.label?.name, label));
    const added = additions.sort((a, b) => a.id - b.id).at(-1);
    if (!added) return [];
    const all = await this.#api.request(`listing the edits of issue ${number}`, edits, ({ IssueNotes }, path) =>
      IssueNotes.all(path, number, PAGE),
    );
    const later = all.filter(({ created_at }) => Date.parse(created_at) >= Date.parse(added.created_at));
    return [added.user, ...later.map(({ author }) => author)];
  }

  openIssue(title: string, description: string): Promise<Issue> {
    return this.#api.request('opening an issue', issue, ({ Issues }, path) =>
      Issues.create(path, title, { description }),
    );
  }

  async closeIssue(number: number): Promise<void> {
    await this.#api.request(`closing issue ${number}`, issue, ({ Issues }, path) =>
      Issues.edit(path, number, { stateEvent: 'close' }),
    );
  }

  async comments(number: number): Promise<Comment[]> {
    const found = await this.#api.request(`listing the comments of issue ${number}`, notes, ({ IssueNotes }, path) =>
      IssueNotes.all(path, number, PAGE),
    );
    return found.sort((a, b) => a.id - b.id);
  }

  async comment(number: number, body: string): Promise<void> {
    await this.#api.request(`commenting on issue ${number}`, z.unknown(), ({ IssueNotes }, path) =>
      IssueNotes.create(path, number, body),
    );
  }

  pull(number: number): Promise<Pull> {
    return this.#api.request(`reading merge request ${number}`, mergeRequest, ({ MergeRequests }, path) =>
      MergeRequests.show(path, number),
    );
  }

  async findPull({ branch, fork }: PullSource): Promise<Pull | undefined> {
    const open = await this.#api.request('listing merge requests', z.array(mergeRequest), (client, projectId) =>
      client.MergeRequests.all({ projectId, state: 'opened', sourceBranch: branch, ...PAGE }),
    );
    return open.find(({ sourceId, targetId }) => sourceId === (fork?.id ?? targetId));
  }

  /** The request goes to the project that has the branch. The target is always named, since a fork's default may be its parent. */
  async openPull({ branch, fork }: PullSource, base: string, text: PullText): Promise<Pull> {
    const { id } = await this.repository();
    return this.#api.request('opening a merge request', mergeRequest, ({ MergeRequests }) =>
      MergeRequests.create(fork?.id ?? id, branch, base, titleOf(text), {
        description: text.body,
        targetProjectId: id,
      }),
    );
  }

  async editPull({ number }: Pull, text: PullText): Promise<void> {
    await this.#api.request(`editing merge request ${number}`, mergeRequest, ({ MergeRequests }, path) =>
      MergeRequests.edit(path, number, { title: titleOf(text), description: text.body }),
    );
  }

  remarks(number: number): Query<Remark>[] {
    const read = async (): Promise<Remark[]> => {
      const threads = await this.#api.request('listing discussions', z.array(z.object({ notes })), (client, path) =>
        client.MergeRequestDiscussions.all(path, number, PAGE),
      );
      return threads
        .flatMap((thread) => thread.notes.filter(({ resolved }) => !resolved))
        .map(({ id, author, body, position }) => {
          const place = [position?.new_path, position?.new_line].filter(Boolean).join(':');
          return { id: `note/${id}`, author, body, place };
        });
    };
    return [{ subject: 'discussions', read }];
  }

  failedJobs(number: number, commit: string): Query<FailedJob>[] {
    return [{ subject: 'pipelines', read: () => failedGitLabJobs(this.#api, number, commit) }];
  }
}
