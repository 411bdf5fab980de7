import { EnvironmentError, UsageError } from '../../core/errors.ts';
import { fields, git, tryGit } from '../../services/workspace/git.ts';
import { currentBranch, resolveCommit, workAt, workAtHead } from '../../services/workspace/repository.ts';
import type { Controls } from '../engines/run-context.ts';
import { mergeRequestOf } from '../merge-queue/request.ts';
import type { Project } from '../project/project.ts';
import type { LandingTarget, Start } from './landing-target.ts';
import type { LoopContext } from './specs.ts';

export const INTEGRATION_BRANCH = 'hive/integration';

/** The branch that work lands on. If Hive made it, it also follows the branch that the user is on. */
export class Integration implements LandingTarget {
  readonly #project: Project;
  readonly #into: string;
  readonly #follows: string | undefined;
  #seen: string | undefined;
  #takingIn: Promise<void> = Promise.resolve();
  /** Why the user's latest commits are not on the branch. */
  problem: string | undefined;

  private constructor(project: Project, into: string, follows: string | undefined) {
    this.#project = project;
    this.#into = into;
    this.#follows = follows;
  }

  static async open(project: Project, into: string): Promise<Integration> {
    const { root, state } = project;
    if ((await tryGit(root, ['check-ref-format', '--branch', into])).stdout.trim() !== into) {
      throw new UsageError(`--into: "${into}" is not a valid branch name.`, {
        inTerminal: 'Try one such as hive/nightly.',
      });
    }
    if (!(await resolveCommit(root, `refs/heads/${into}`))) {
      const { commit } = await workAtHead(root);
      state.set(`loop/made/${into}`, true);
      await git(root, ['update-ref', `refs/heads/${into}`, commit]);
    }
    const isHives = into === INTEGRATION_BRANCH || state.get(`loop/made/${into}`);
    return new Integration(project, into, isHives ? await currentBranch(root) : undefined);
  }

  /** Where the next run starts: the tip, with what the user has committed meanwhile. */
  async start(context: LoopContext, controls: Controls): Promise<Start> {
    this.#takingIn = this.#takingIn.then(() => this.#takeIn(context, controls));
    await this.#takingIn;
    const work = await workAt(this.#project.root, `refs/heads/${this.#into}`);
    if (!work) throw new EnvironmentError(`The branch ${this.#into} is gone.`);
    return { work };
  }

  async #takeIn({ config, mergeQueue }: LoopContext, { signal }: Controls): Promise<void> {
    const { root } = this.#project;
    const commit = this.#follows && (await resolveCommit(root, `refs/heads/${this.#follows}`));
    if (!commit || commit === this.#seen) return;
    this.#seen = commit;
    // The user needs nobody's approval to change a test.
    const range = `refs/heads/${this.#into}...${commit}`;
    const changed = fields(await git(root, ['diff', '--name-only', '--no-renames', '-z', range]));
    const request = mergeRequestOf(this.#project, {
      branch: this.#into,
      commit,
      message: `Merge ${this.#follows} into ${this.#into}`,
      approvals: changed.map((file) => ({ file })),
      allowsNoChecks: true,
      config,
      signal,
    });
    const joined = await mergeQueue.merge(request);
    this.problem =
      joined.outcome === 'passed' ? undefined : `Your commits on ${this.#follows} were not taken in. ${joined.message}`;
  }
}
