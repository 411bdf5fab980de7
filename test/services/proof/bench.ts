import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess } from '../../../src/base/process/run.ts';
import { SetupError } from '../../../src/core/errors.ts';
import { listChecks } from '../../../src/services/proof/check.ts';
import { judge } from '../../../src/services/proof/judge.ts';
import { runChecks } from '../../../src/services/proof/run-checks.ts';
import { openTree } from '../../../src/services/source/tree.ts';
import { Project } from '../../support/project.ts';

/** A repository with a CheckContext of plain worktrees, which counts how often the checks are run. */
export class Bench extends Project {
  checkouts = 0;

  constructor(files, settings = {}, { tools, env, path } = {}) {
    super({ files, config: null, tools, env });
    if (path) this.env.PATH = `${path}:${this.env.PATH}`;
    const cache = new Map();
    this.context = {
      root: this.root,
      settings: { copy: [], knownFailures: [], testFiles: [], ...settings },
      mutation: { limit: 0, budgetMs: 60_000 },
      phaseCommands: [],
      scratch: mkdtempSync(join(this.outside, 'step é ')),
      cache: { get: (key) => cache.get(key), set: (key, value) => cache.set(key, JSON.parse(JSON.stringify(value))) },
      signal: new AbortController().signal,
      activity() {},
      timed: (_, work) => work(),
      inTurn: async (work) => ({ result: await work(), overlapped: false }),
      onCollision() {},
      run: (job) => runProcess({ ...job, signal: new AbortController().signal }),
      runTrial: runProcess,
      withCheckout: async (commit, use) => {
        // The proof builds on the environment of its own process.
        Object.assign(process.env, this.env);
        const cwd = join(this.outside, `checkout-${this.checkouts++}`);
        this.git('worktree', 'add', '-q', '--detach', cwd, commit);
        const { setup } = this.context.settings;
        const end = setup && (await this.context.run({ command: setup, cwd }));
        if (end && end.code !== 0) throw new SetupError(end.tail);
        return use(cwd);
      },
    };
  }

  /** Commits the change, in which null deletes a file, and judges it. */
  judge(change, prove = false) {
    for (const [path, text] of Object.entries(change)) {
      if (text === null) rmSync(join(this.root, path));
      else this.write({ [path]: text });
    }
    return judge(this.context, { base: this.base, candidate: this.commit('Change'), prove });
  }

  /** One check's run on the base, with its tests as sorted lines. */
  async check(check) {
    const [run] = await runChecks(this.context, listChecks({ test: check }), await openTree(this.root, this.base), '');
    const tests = run.inventory?.tests.map(({ status, file, name }) => `${status} ${file}: ${name}`).sort();
    return { ...run, tests, broken: run.inventory?.broken.map(({ file }) => file) };
  }
}
