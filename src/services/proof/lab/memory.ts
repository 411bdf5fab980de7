// What earlier proofs tell a later one.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import * as z from 'zod';
import packageJson from '../../../../package.json' with { type: 'json' };
import { digest } from '../../../base/text/digest.ts';
import { type Evidence, evidenceSchema } from '../../../core/schemas/evidence.ts';
import { statesOf } from '../../checkouts/products.ts';
import type { Tree } from '../../source/tree.ts';
import type { Check } from '../checks.ts';
import type { CheckContext } from '../context.ts';
import { type CheckRun, type Observation, observationSchema } from '../experiment.ts';
import { failuresOf, isCollision } from '../judge/failures.ts';
import { startErrorOf } from '../judge/machine-fault.ts';
import type { Policy } from '../policy.ts';

/** Raise it when tests are named or judged differently, or old results would look like lost tests. */
const FORMAT = 9;
/** A check that is quicker than this needs no progress line, so its time is not stored. */
const NOTICEABLE_MS = 1000;

/** A large suite's results would fill the cache, and push out those of its base. Packed, they take a tenth. */
function pack(seen: Observation): string {
  return brotliCompressSync(JSON.stringify(seen), { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } }).toString(
    'base64',
  );
}

const packedSchema = z
  .string()
  .transform((packed) => JSON.parse(brotliDecompressSync(Buffer.from(packed, 'base64')).toString()))
  .pipe(observationSchema);

/** A run that failed before any test may have lacked something, such as a library, that is there the next time. */
function mayBeSpoilt(run: CheckRun, { files }: Tree): boolean {
  const lacked = Boolean(run.machineFault || run.missing?.length || startErrorOf(run, files, true));
  return lacked || run.foreignCode.length > 0 || failuresOf(run, []).some(isCollision);
}

export class Memory {
  readonly #context: CheckContext;
  /** All that a run depends on besides its tree and its check. */
  readonly #surroundings: string;

  constructor(context: CheckContext, surroundings: string) {
    this.#context = context;
    this.#surroundings = surroundings;
  }

  static async open(context: CheckContext, { files }: Tree): Promise<Memory> {
    const { setup, setupInputs, copy, knownFailures, services } = context.settings;
    const { PATH, PYTHONPATH, NODE_PATH } = process.env;
    const python = [...files].some((path) => path.endsWith('.py')) && (await context.describePython());
    const machine = [process.platform, process.version, PATH, PYTHONPATH, NODE_PATH, python];
    return new Memory(
      context,
      digest([
        FORMAT,
        packageJson.version,
        setup,
        setupInputs,
        statesOf(context.root, copy),
        knownFailures,
        services,
        machine,
      ]),
    );
  }

  #get<Value>(schema: z.ZodType<Value>, ...key: unknown[]): Value | undefined {
    return schema.safeParse(this.#context.cache.get(digest(key))).data;
  }

  #set(value: unknown, ...key: unknown[]): void {
    this.#context.cache.set(digest(key), value);
  }

  /** Each check has an entry of its own, since `paths` make the list differ from change to change. */
  observation(tree: Tree, checks: Check[], { isQuick }: Policy): Observation | undefined {
    const parts = checks.map((check) => this.#get(packedSchema, 'run', this.#surroundings, tree.digest, check));
    const isDerived = parts.some((part) => part?.isDerived);
    if (parts.includes(undefined) || (isDerived && !isQuick)) return undefined;
    return { runs: parts.flatMap((part) => part?.runs ?? []), isCached: true, isDerived };
  }

  /** A candidate is often the next proof's base. A run that the machine may have spoilt is not kept. */
  keepObservation(tree: Tree, checks: Check[], { runs, isDerived }: Observation): void {
    for (const { facts, ...run } of runs) {
      const check = checks.find(({ name }) => name === run.name);
      if (!check || mayBeSpoilt(run, tree)) continue;
      if (isDerived && this.observation(tree, [check], { excuses: 'none' })) continue;
      this.#set(pack({ runs: [run], isDerived }), 'run', this.#surroundings, tree.digest, check);
    }
  }

  #verdictKey(trees: Tree[], { reuses, ...policy }: Policy): unknown[] {
    const { settings, mutation, phaseCommands } = this.#context;
    const rules = [settings.checks, settings.testFiles, settings.confine, mutation, phaseCommands, policy];
    return ['verdict', this.#surroundings, trees.map((tree) => tree.digest), rules];
  }

  verdict(trees: Tree[], policy: Policy): Evidence | undefined {
    return this.#get(evidenceSchema, this.#verdictKey(trees, policy));
  }

  keepVerdict(trees: Tree[], policy: Policy, evidence: Evidence): void {
    this.#set(evidence, this.#verdictKey(trees, policy));
  }

  /** The test files that failed in the last proof, on whichever tree it was. */
  lastFailed(): string[] {
    return this.#get(z.array(z.string()), 'failed') ?? [];
  }

  keepFailed(files: string[]): void {
    if (files.join() !== this.lastFailed().join()) this.#set(files, 'failed');
  }

  usualMs(check: Check): number | undefined {
    return this.#get(z.number(), 'duration', check);
  }

  /** For a whole run. One that broke off says nothing about the next. */
  keepDuration(check: Check, { badExit, milliseconds }: CheckRun): void {
    if (!badExit && milliseconds >= NOTICEABLE_MS) this.#set(milliseconds, 'duration', check);
  }
}
