import type { Work } from '../../core/schemas/facts.ts';
import { IN_REVIEW, type Task } from '../../services/board/task.ts';
import { merge } from '../../services/workspace/merge.ts';
import { commitDraft, treeOf } from '../../services/workspace/repository.ts';
import { CLAIMANT } from '../loop/cycle.ts';
import type { LandingTarget, Start } from '../loop/landing-target.ts';
import { ForeignCommitsError } from './branch-history.ts';
import { chooseBranch } from './branch-name.ts';
import type { Connection } from './connection.ts';
import type { Failures } from './errors.ts';
import { blockTask, followPull, type PullNews, type SeenPull } from './follow-pull.ts';
import { linkOf } from './issue-links.ts';
import { type OpenPull, openPulls, storePull } from './open-pulls.ts';
import { findBase } from './plan.ts';
import { isPublishable, publish } from './publish.ts';

const DEFAULT_MAX_OPEN = 5;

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
    return openPulls(this.#connection.project);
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
    // Work stays with the repository that has its pull request, or the issue that asked for it.
    const earlier = owner && (this.open[owner.id] ?? (owner.fix ? undefined : link));
    const upstream = earlier ? earlier.upstream : await this.#connection.findUpstream();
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
    const seen: SeenPull[] = [];
    for (const [owner, known] of Object.entries(this.open)) {
      await failures.attempt(async () =>
        seen.push({ owner, known, pull: await forgeAt(known.upstream).pull(known.number) }),
      );
    }
    // The fetch comes after the look, so that a task that waited for a merge starts from a base that has it.
    const isFetched = await failures.attempt(async () => {
      const upstreams = [await findUpstream(), ...seen.map(({ known }) => known.upstream)];
      for (const upstream of new Set(upstreams)) await remote.fetch(upstream);
      return true;
    });
    for (const one of seen.filter(({ pull }) => isFetched || pull.state !== 'merged')) {
      const news = await failures.attempt(() => followPull(this.#connection, one, failures));
      if (news) await tell(news);
    }
    for (const task of project.board.claimedBy(IN_REVIEW)) {
      await failures.attempt(() =>
        this.#propose(task).catch((error: unknown) => {
          if (!(error instanceof ForeignCommitsError)) throw error;
          return tell(blockTask(this.#connection, task.id, `${error.message} Reopen the task to build on them.`));
        }),
      );
    }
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
      storePull(this.#connection.project, owner, {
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
}
