import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { injectedPath } from '../../../../base/process/injected.ts';
import type { CheckLocation } from '../../../ecosystems/location.ts';
import type { CheckFailure } from '../../failures.ts';
import { withAltered } from '../altered.ts';
import type { CodeFile, Statement } from '../changed-code.ts';
import { withMarks } from './marks.ts';

/** What a tracer finds in `NAME.json`: by absolute path, the file's text and the statements to follow. */
type TracedFiles = Record<string, { text: string; statements: Pick<Statement, 'id' | 'spans'>[] }>;

/** Follows changed statements through the candidate's own run of the checks. */
export class Trace {
  readonly #files: CodeFile[];
  readonly #scratch: string;
  #folder: string | undefined;
  #kept: string | undefined;
  #hasMarkedFiles = false;

  constructor(files: CodeFile[], scratch: string) {
    this.#files = files;
    this.#scratch = scratch;
  }

  /** Where the tracers of the last run have left their facts. */
  get facts(): string | undefined {
    return this.#folder && join(this.#folder, 'facts');
  }

  /** Whether marks may be why the last run failed. Go's marked copies may not compile where the code itself does. */
  mayHaveCaused(failures: CheckFailure[]): boolean {
    if (this.facts === undefined) return false;
    const usedCopies = existsSync(join(this.facts, 'started-go'));
    return failures.some(({ cause }) => this.#hasMarkedFiles || (usedCopies && cause !== 'test'));
  }

  /** Has the files that no tracer can follow leave marks during `run`, which may spare them a run of their own. */
  async withMarkedFiles<Result>({ directory }: CheckLocation, run: () => Promise<Result>): Promise<Result> {
    const texts = new Map<string, string>();
    for (const file of this.#filesFor(undefined))
      if (this.facts) texts.set(file.path, await withMarks(file, file.statements, this.facts));
    this.#hasMarkedFiles = texts.size > 0;
    return (await withAltered(directory, texts, run)) ?? run();
  }

  /** Lets later runs start from what the last one saw, so that they need not watch those statements again. */
  keepFacts(): void {
    this.#kept = this.facts;
  }

  /** Forgets the last run, so that no line counts as measured by it. */
  discard(): void {
    this.#folder = undefined;
  }

  #filesFor(tracer: string | undefined): CodeFile[] {
    return this.#files.filter(({ grammar, statements }) => grammar.language.tracer === tracer && statements.length > 0);
  }

  async #writeList(folder: string, tracer: string, checkout: string): Promise<boolean> {
    const files = this.#filesFor(tracer);
    const list: TracedFiles = Object.fromEntries(
      files.map(({ path, text, statements }) => [join(checkout, path), { text, statements }]),
    );
    if (files.length > 0) await writeFile(join(folder, `${tracer}.json`), JSON.stringify({ checkout, files: list }));
    return files.length > 0;
  }

  /** Go builds from marked copies that `-overlay` names, and the checkout stays as it is. */
  async #writeOverlay(folder: string, checkout: string): Promise<boolean> {
    const replaced: Record<string, string> = {};
    for (const [index, file] of this.#filesFor('go').entries()) {
      const copy = join(folder, `${index}.go`);
      await writeFile(copy, await withMarks(file, file.statements, join(folder, 'facts')));
      replaced[join(checkout, file.path)] = copy;
    }
    await writeFile(join(folder, 'go.json'), JSON.stringify({ Replace: replaced }));
    return Object.keys(replaced).length > 0;
  }

  /** Begins anew for a run, and returns what that run needs before the values of its variables. */
  async start({ directory: checkout, files }: CheckLocation): Promise<Record<string, string>> {
    const folder = await mkdtemp(join(this.#scratch, 'lines-'));
    this.#folder = folder;
    this.#hasMarkedFiles = false;
    await mkdir(join(folder, 'facts'));
    if (this.#kept) await cp(this.#kept, join(folder, 'facts'), { recursive: true });
    await writeFile(join(folder, 'tracked.json'), JSON.stringify([...files]));
    const preload = `--require ${JSON.stringify(injectedPath('services/ecosystems/node/injected/lines/trace.cjs'))} `;
    return {
      ...((await this.#writeList(folder, 'node', checkout)) && { HIVE_NODE_LINES: folder, NODE_OPTIONS: preload }),
      ...((await this.#writeList(folder, 'python', checkout)) && { HIVE_PYTHON_LINES: folder }),
      ...((await this.#writeOverlay(folder, checkout)) && { HIVE_GO_LINES: folder }),
    };
  }
}
