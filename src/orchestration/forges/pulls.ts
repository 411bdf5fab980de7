import { clip } from '../../base/text/clip.ts';
import { messageOf } from '../../core/errors.ts';
import type { Work } from '../../core/schemas/facts.ts';
import { closeTask } from '../../services/board/actions.ts';
import { IN_REVIEW, isFinished, type Task } from '../../services/board/task.ts';
import { merge } from '../../services/workspace/merge.ts';
import { commitDraft, treeOf } from '../../services/workspace/repository.ts';
import { CLAIMANT } from '../loop/cycle.ts';
import type { LandingTarget, Start } from '../loop/landing-target.ts';
import type { News } from '../loop/notify.ts';
import type { LoopSummary } from '../loop/summary.ts';
import { ForeignCommitsError } from './branch-history.ts';
import { chooseBranch } from './branch-name.ts';
import type { Connection } from './connection.ts';
import { type Failures, isForbidden, isGone } from './errors.ts';
import { readFeedback } from './feedback.ts';
import type { Pull } from './forge.ts';
import { linkOf } from './issue-links.ts';
import { findBase } from './plan.ts';
import { isPublishable, publish } from './publish.ts';

const OPEN_PULLS = 'forge/pulls';
const DEFAULT_MAX_OPEN = 5;

interface OpenPull {
  number: number;
  url: string;
  /** The repository that has the pull request, unless it is the remote's own. */
  upstream?: string;
  /** The task and the run that last worked on it. */
  task: string;
  run: string;
  /** The feedback that has gone to the builder. */
  heard: string[];
  revisions: number;
}

export type PullNews = News & { landed?: LoopSummary['landed'][number] };

/** A fix task works on the pull request of the task that it came from. */
function ownerOf({ id, fix }: Task): string {
  return fix?.origin ?? id;
}

/** The loop's pull requests, from the verified run to the merge. */
export class Pulls implements LandingTarget {
  readonly #connection: Connection;
  readonly #base: string;

  constructor(connection: Connection, base: string) {
    this.#connection = connection;
    this.#base = base;
  }

  /** By the task that each belongs to. */
  get open(): Record<string, OpenPull> {
    return this.#connection.project.state.get(OPEN_PULLS) ?? {};
  }

  /** Once the limit is reached, the tasks that may still be worked. */
  admitted(): string[] | undefined {
    const { project, config } = this.#connection;
    const underWay = [CLAIMANT, IN_REVIEW].flatMap((claimant) => project.board.claimedBy(claimant));
    const owners = [...new Set([...Object.keys(this.open), ...underWay.map(ownerOf)])];
    return owners.length >= (config.forge?.maxOpen ?? DEFAULT_MAX_OPEN) ? owners : undefined;
  }

  /** A revision starts from the pull request as it is now, merged with the base as it is now. */
  async start(_setting: unknown, _controls: unknown, task?: Task): Promise<Start> {
    const { project, remote } = this.#connection;
    const { root, board } = project;
    const owner = task && board.get(ownerOf(task));
    const link = owner && linkOf(project, owner.id);
    // Work stays with the repository that has its pull request or its issue.
    const { upstream } = (owner && this.open[owner.id]) ?? link ?? { upstream: await this.#connection.findUpstream() };
    const { base, tip } = await findBase(this.#connection, upstream, this.#base);
    const work: Work = { base: tip, commit: tip, tree: await treeOf(root, tip), offer: 'draft', reply: '' };
    if (!owner) return { work };
    const issue = link?.upstream === upstream ? link?.issue : undefined;
    const subject = { title: owner.title, identity: `${owner.id} ${owner.title} ${owner.body}`, issue, upstream };
    const pull = { branch: await chooseBranch(this.#connection, subject), base, issue, upstream };
    const replaces = await remote.tip(pull.branch);
    if (!replaces) return { work, pull };
    const merged = await merge(root, tip, replaces, `Merge ${base}`);
    const commit = merged.tree === work.tree ? tip : await commitDraft(root, merged.tree, tip, `Revise ${pull.branch}`);
    const conflicts = 'conflicts' in merged ? merged.conflicts : undefined;
    return { work: { ...work, commit, tree: merged.tree, conflicts }, pull: { ...pull, replaces } };
  }

  async sync(tell: (news: PullNews) => Promise<void>, failures: Failures): Promise<void> {
    const { project, forgeAt, remote, findUpstream } = this.#connection;
    const seen: [string, OpenPull, Pull][] = [];
    for (const [owner, known] of Object.entries(this.open)) {
      await failures.attempt(async () => seen.push([owner, known, await forgeAt(known.upstream).pull(known.number)]));
    }
    // The fetch comes after the look, so that a task that waited for a merge starts from a base that has it.
    const isFetched = await failures.attempt(async () => {
      const upstreams = [await findUpstream(), ...seen.map(([, { upstream }]) => upstream)];
      for (const upstream of new Set(upstreams)) await remote.fetch(upstream);
      return true;
    });
    for (const [owner, known, pull] of seen.filter(([, , { state }]) => isFetched || state !== 'merged')) {
      const news = await failures.attempt(() => this.#follow(owner, known, pull, failures));
      if (news) await tell(news);
    }
    for (const task of project.board.claimedBy(IN_REVIEW)) {
      await failures.attempt(() =>
        this.#propose(task).catch((error: unknown) => {
          if (!(error instanceof ForeignCommitsError)) throw error;
          return tell(this.#block(task.id, `${error.message} Reopen the task to build on them.`));
        }),
      );
    }
  }

  #store(owner: string, pull: OpenPull | undefined): void {
    this.#connection.project.state.set(OPEN_PULLS, { ...this.open, [owner]: pull });
  }

  #block(task: string, message: string): PullNews {
    const { board } = this.#connection.project;
    board.update(task, { state: 'blocked' });
    board.comment(task, message, 'hive');
    return { event: 'needs_person', message };
  }

  async #propose(task: Task): Promise<void> {
    const { runs, board, database } = this.#connection.project;
    const owner = ownerOf(task);
    const known = this.open[owner];
    const [run] = runs.list({ task: task.id, limit: 1 });
    const plan = run && runs.spec(run.id).pull;
    if (!plan || !isPublishable(run) || run.id === known?.run) return;
    const { number, url, warning } = await publish(this.#connection, run, plan);
    if (warning) this.#connection.notice(warning);
    database.transaction(() => {
      this.#store(owner, {
        heard: [],
        revisions: 0,
        ...known,
        number,
        url,
        upstream: plan.upstream,
        task: task.id,
        run: run.id,
      });
      board.comment(owner, `Run ${run.id} is verified, and ${known ? 'updated' : 'opened'} ${url}`, 'hive');
    });
  }

  async #follow(owner: string, known: OpenPull, pull: Pull, failures: Failures): Promise<PullNews | undefined> {
    const { board, database, runs } = this.#connection.project;
    if (pull.state === 'merged') return this.#finish(owner, known);
    if (isFinished(board.get(owner))) return void this.#store(owner, undefined);
    // While a revision is under way, or not yet pushed, further news waits.
    const isCurrent = runs.list({ task: known.task, limit: 1 })[0]?.id === known.run;
    const awaitsReview = board.isClaimedBy(known.task, IN_REVIEW) && isCurrent;
    if (pull.state === 'open') return awaitsReview ? this.#sendBack(owner, known, pull, failures) : undefined;
    return board.isClaimedBy(known.task, CLAIMANT)
      ? undefined
      : database.transaction(() => this.#blockAfterClose(owner, known));
  }

  #blockAfterClose(owner: string, { task, url }: OpenPull): PullNews | undefined {
    this.#store(owner, undefined);
    const target = isFinished(this.#connection.project.board.get(task)) ? owner : task;
    return this.#block(target, `${url} was closed without a merge. Reopen or close the task.`);
  }

  async #finish(owner: string, known: OpenPull): Promise<PullNews> {
    const { project } = this.#connection;
    const { board, database, runs } = project;
    await this.#closeIssueOf(owner);
    database.transaction(() => {
      const mending = board.unfinishedFixes().filter(({ fix }) => fix?.origin === owner && !fix.holdsBoard);
      for (const id of new Set([known.task, owner, ...mending.map((task) => task.id)])) {
        if (!isFinished(board.get(id))) closeTask(project, id);
      }
      for (const id of new Set([known.task, owner])) {
        board.update(id, { state: 'done' });
        board.comment(id, `${known.url} was merged.`, 'hive');
      }
      this.#store(owner, undefined);
    });
    const run = runs.find(known.run);
    const { title } = board.get(owner);
    const landed = { task: owner, title, run: run.id, commit: run.commit };
    return { event: 'landed', message: `Merged into ${this.#base}: ${title}`, run, landed };
  }

  /** The forge closes the issue by itself only for a merge into the default branch. */
  async #closeIssueOf(task: string): Promise<void> {
    const { project, forgeAt, notice } = this.#connection;
    const link = linkOf(project, task);
    if (!link) return;
    const forge = forgeAt(link.upstream);
    try {
      if ((await forge.issue(link.issue)).isOpen) await forge.closeIssue(link.issue);
    } catch (error) {
      if (!isForbidden(error) && !isGone(error)) throw error;
      notice(`${task} is merged, but Hive could not close its issue. ${messageOf(error)}`);
    }
  }

  /** Gives new feedback to the builder. */
  async #sendBack(owner: string, known: OpenPull, pull: Pull, failures: Failures): Promise<PullNews | undefined> {
    const { project, config } = this.#connection;
    const { board, database } = project;
    const feedback = await readFeedback(this.#connection, pull, known, failures);
    if (feedback.length === 0) return undefined;
    const text = ['The pull request was sent back. Mend each of these.', ...feedback.map((one) => one.text)].join(
      '\n\n',
    );
    return database.transaction(() => {
      if (!board.isClaimedBy(known.task, IN_REVIEW)) return undefined;
      const heard = [...known.heard, ...feedback.map(({ id }) => id)];
      this.#store(owner, { ...known, heard, revisions: known.revisions + 1 });
      board.comment(known.task, clip(text, 100_000), 'person');
      if (known.revisions < config.limits.revisions) return void board.update(known.task, { state: 'open' });
      return this.#block(known.task, `${known.url} was sent back more often than limits.revisions allows.`);
    });
  }
}
