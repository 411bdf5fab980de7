import { EnvironmentError } from '../../core/errors.ts';
import { durationMs } from '../../services/config/values.ts';
import type { LoopForge } from '../loop/forge-link.ts';
import type { Project } from '../project/project.ts';
import { type Connection, connect } from './connection.ts';
import { syncIssues } from './issues.ts';
import { findBase } from './publish.ts';
import { type PullNews, Pulls } from './pulls.ts';

interface LinkOptions {
  pr?: boolean;
  into?: string;
  signal?: AbortSignal;
  onNotice?(text: string): void;
}

/** The forge as the loop sees it. An outage is reported and outlasted. */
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
    const connection = await connect(project, options.signal);
    const link = new ForgeLink(connection, options);
    if (options.pr) {
      await connection.alone(() => connection.remote.fetch());
      link.base = (await findBase(connection, options.into)).base;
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
    const { forge, config, alone } = this.#connection;
    const { signal, onNotice } = this.#options;
    const problems: string[] = [];
    const keep = (error: unknown): void => {
      if (!(error instanceof EnvironmentError)) throw error;
      problems.push(error.message);
    };
    if (signal?.aborted) return;
    await alone(async () => {
      forge.forgetWriters();
      await this.pulls?.sync(tell).catch(keep);
      if (config.forge?.label) await syncIssues(this.#connection).catch(keep);
    });
    if (signal?.aborted) return;
    const way = 'Verified work stays on its branch, and the same command finishes the rest.';
    const problem = problems.length > 0 ? [...problems, way].join('\n') : undefined;
    if (problem && problem !== this.problem) onNotice?.(problem);
    this.problem = problem;
    this.#syncedAt = Date.now();
  }
}
