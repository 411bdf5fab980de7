// Runs probes in the checkout of one commit.
import { mkdirSync, mkdtempSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runConfined } from '../../base/process/confine/index.ts';
import type { Job } from '../../base/process/run.ts';
import type { Observed, Probe } from '../../core/schemas/behaviour.ts';
import { watchLoads } from '../checkouts/loads.ts';
import { compilerCaches } from '../ecosystems/table.ts';
import { openTree } from '../source/tree.ts';
import type { Checkout } from '../workspace/checkout.ts';
import type { ProbeContext } from './context.ts';
import { placeFiles } from './files.ts';
import { withoutPlaces } from './output.ts';

const MAX_OUTPUT_BYTES = 20_000_000;
/** What a shell exits with when it cannot start a program. */
const NOT_STARTED = [126, 127];
/** Sets print in the same order each time, and a script that is stopped has shown how far it got. */
const PYTHON = { PYTHONHASHSEED: process.env.PYTHONHASHSEED ?? '0', PYTHONUNBUFFERED: '1' };

export interface Run extends Observed {
  /** One character for each byte, so that binary output is compared exactly. */
  output: string;
  ms: number;
  hasStarted: boolean;
  /** The project's files that were loaded from outside the checkout. */
  foreignCode: string[];
}

function notStarted(why: string): Run {
  return { exit: null, output: Buffer.from(why).toString('latin1'), ms: 0, hasStarted: false, foreignCode: [] };
}

export class Side {
  readonly checkout: Checkout;
  readonly #context: ProbeContext;
  readonly #commit: string;
  #isUsed = false;

  constructor(context: ProbeContext, checkout: Checkout, commit: string) {
    this.#context = context;
    this.checkout = checkout;
    this.#commit = commit;
  }

  /** `variables` are laid over the checkout's own. */
  async run(probe: Probe, variables: Record<string, string>): Promise<Run> {
    const { run, files = [] } = probe;
    const { folder } = this.#context;
    const { directory } = this.checkout;
    if (this.#isUsed) await this.#reset();
    this.#isUsed = true;
    const refused = placeFiles(directory, files);
    if (refused) return notStarted(`Hive cannot write ${refused}: that is no plain path inside the checkout.`);
    const cwd = join(directory, folder);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return notStarted(`There is no folder ${folder}.`);
    // Git obeys what a command wrote into .git, and Hive's own calls of git are not confined.
    return this.#context
      .surround(probe, { directory, commit: this.#commit, variables }, (all, ports) =>
        this.#launch(run, cwd, all, ports),
      )
      .finally(() => this.checkout.dropRepository());
  }

  /** Takes away what the last run left, but for compilers' caches. */
  async #reset(): Promise<void> {
    const { checkout } = this;
    const [tree] = await Promise.all([openTree(this.#context.root, this.#commit), checkout.moveTo(this.#commit)]);
    checkout.spared = [...new Set([...checkout.spared, ...(await compilerCaches(checkout.directory, tree))])];
    await checkout.clean({ ignoredToo: true });
  }

  async #launch(command: string, cwd: string, variables: Record<string, string>, ports: number[]): Promise<Run> {
    const { root, scratch, confine, sandbox, timeMs, signal } = this.#context;
    const { directory, notes } = this.checkout;
    const reports = mkdtempSync(join(scratch, 'probe-'));
    const loads = watchLoads(root, directory, reports);
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort('time'), timeMs);
    // Kept apart, since the order in which two pipes are read is chance.
    const streams = { stdout: '', stderr: '' };
    const job: Job = {
      command,
      cwd,
      env: { ...PYTHON, ...loads.env, ...variables },
      encoding: 'latin1',
      signal: AbortSignal.any([signal, stop.signal]),
      onOutput(text, stream) {
        streams[stream] += text.slice(0, MAX_OUTPUT_BYTES - streams[stream].length);
        if (streams[stream].length === MAX_OUTPUT_BYTES) stop.abort('output');
      },
    };
    const { CARGO_TARGET_DIR } = loads.env;
    if (CARGO_TARGET_DIR) mkdirSync(CARGO_TARGET_DIR, { recursive: true });
    const write = [
      directory,
      reports,
      ...(variables.HIVE_DATA ? [variables.HIVE_DATA] : []),
      ...(CARGO_TARGET_DIR ? [CARGO_TARGET_DIR] : []),
    ];
    const begun = performance.now();
    const end = await runConfined(sandbox?.(job) ?? job, {
      settings: confine,
      write,
      ports,
      caches: join(notes, 'caches'),
    }).finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    const limit: Run['limit'] = end.outOfMemory ? 'memory' : stop.signal.reason;
    const places = [directory, realpathSync(directory), notes];
    return {
      exit: limit ? null : end.code,
      output: withoutPlaces(streams.stdout + streams.stderr, places, end.temporary),
      limit,
      ms: performance.now() - begun,
      hasStarted: !NOT_STARTED.includes(end.code ?? 0),
      foreignCode: loads.read(),
    };
  }
}
