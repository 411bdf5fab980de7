import { durationMs } from '../../services/config/values.ts';
import type { LoopForge } from '../loop/forge-link.ts';
import type { Project } from '../project/project.ts';
import { type Connection, type ConnectOptions, connect } from './connection.ts';
import { Failures } from './errors.ts';
import type { PullNews } from './follow-pull.ts';
import { syncIssues } from './issues.ts';
import { findBase } from './plan.ts';
import { Pulls } from './pulls.ts';
import { readTemplate } from './template.ts';

interface LinkOptions extends ConnectOptions {
  pr?: boolean;
  into?: string;
}

/** The forge as the loop sees it. A failure there is reported, and the loop goes on. */
export class ForgeLink implements LoopForge {
  readonly #connection: Connection;
  readonly #options: LinkOptions;
  #syncedAt = 0;
  /** With `--pr`: where work goes, and the branch that it is for. */
  pulls: Pulls | undefined;
  base: string | undefined;
  /** Why the last exchange with the forge failed. */
  problem: string | undefined;

  private constructor(connection: Connection, options: LinkOptions) {
    this.#connection = connection;
    this.#options = options;
  }

  static async open(project: Project, options: LinkOptions): Promise<ForgeLink> {
    const connection = await connect(project, options);
    const link = new ForgeLink(connection, options);
    if (options.pr) {
      const upstream = await connection.findUpstream();
      await connection.withLock(() => connection.remote.fetch(upstream));
      const { base, tip } = await findBase(connection, upstream, options.into);
      // A template that is named but missing is refused now, not after the first task.
      await readTemplate(connection, tip);
      link.base = base;
      link.pulls = new Pulls(connection, link.base);
    }
    return link;
  }

  get isDue(): boolean {
    return Date.now() - this.#syncedAt >= durationMs(this.#connection.config.forge?.poll ?? '1m');
  }

  /** One sentence for each open pull request. */
  get awaited(): string[] {
    return Object.entries(this.pulls?.open ?? {}).map(([task, { url }]) => `${task} waits for the merge of ${url}`);
  }

  async sync(tell: (news: PullNews) => Promise<void>): Promise<void> {
    const { config, withLock } = this.#connection;
    const { signal, onNotice } = this.#options;
    const failures = new Failures();
    if (signal?.aborted) return;
    await withLock(async () => {
      await this.pulls?.sync(tell, failures);
      if (config.forge?.label) await syncIssues(this.#connection, failures);
    });
    if (signal?.aborted) return;
    const advice = 'Verified work stays on its branch, and the same command finishes the rest.';
    const problem = failures.messages.length > 0 ? [...failures.messages, advice].join('\n') : undefined;
    if (problem && problem !== this.problem) onNotice?.(problem);
    this.problem = problem;
    this.#syncedAt = Date.now();
  }
}
