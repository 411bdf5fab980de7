import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runConfined } from '../../../src/base/process/confine/index.ts';
import { runProcess } from '../../../src/base/process/run.ts';
import { SetupError } from '../../../src/core/errors.ts';
import { listChecks } from '../../../src/services/proof/checks.ts';
import { Lab } from '../../../src/services/proof/lab/lab.ts';
import { Memory } from '../../../src/services/proof/lab/memory.ts';
import { openTrees, prove, redOn } from '../../../src/services/proof/prove.ts';
import { Project } from '../../support/project.ts';

/** The proof builds on the environment of its own process. Later projects are not made inside this one. */
export function adoptEnvironment({ env }) {
  Object.assign(process.env, { ...env, TMPDIR: process.env.TMPDIR });
}

/** A repository with a CheckContext of plain worktrees, which counts how often the checks are run. */
export class ProofProject extends Project {
  checkouts = 0;

  constructor(files, settings = {}, { tools, env, path } = {}) {
    super({ files, config: null, tools, env });
    if (path) this.env.PATH = `${path}:${this.env.PATH}`;
    adoptEnvironment(this);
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
      notice() {},
      turns: { take: async (work) => ({ result: await work(), overlapped: false }), noteCollision: () => true },
      describePython: async () => undefined,
      run: (job) => runProcess({ signal: new AbortController().signal, ...job }),
      runConfined,
      withCheckout: async (commit, use) => {
        adoptEnvironment(this);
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
  judge(change, policy = {}) {
    for (const [path, text] of Object.entries(change)) {
      if (text === null) rmSync(join(this.root, path));
      else this.write({ [path]: text });
    }
    return prove(
      this.context,
      { base: this.base, candidate: this.commit('Change') },
      { excuses: 'unrelated', ...policy },
    );
  }

  /** Runs the checks on the base, as a run does while its agent works, and names what is red. */
  redOnBase() {
    return redOn(this.context, this.base);
  }

  /** One check's run on the base, with its tests as sorted lines. */
  async check(check, only?) {
    const { settings } = this.context;
    const trees = await openTrees(this.context, { base: this.base, candidate: this.base });
    const memory = await Memory.open(this.context, trees.base);
    const lab = new Lab(this.context, { trees, checks: listChecks({ test: check }), code: [], policy: {}, memory });
    const {
      runs: [run],
    } = await lab.observe({ what: '', side: 'candidate', goesOn: settings.knownFailures.length > 0, trace: [], only });
    const tests = run.inventory?.tests.map(({ status, file, name }) => `${status} ${file}: ${name}`).sort();
    return { ...run, tests, broken: run.inventory?.broken.map(({ file }) => file) };
  }
}
