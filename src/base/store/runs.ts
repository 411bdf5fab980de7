import { UsageError } from '../../core/errors.ts';
import type { Facts } from '../../core/facts.ts';
import type { FailureKind } from '../../core/outcome.ts';
import type { RunResult, RunStatus, StepSummary } from '../../core/schemas/run.ts';
import type { Workflow } from '../../core/workflow.ts';
import { isAlive, type Owner, thisOwner } from '../process/owner.ts';
import type { Database } from './database.ts';
import type { History } from './history.ts';

interface Row {
  status: RunStatus;
  owner: Owner | null;
  result: string;
}

export interface RunFilter {
  limit?: number;
  status?: RunStatus;
  task?: string;
  /** Only runs older than this one. */
  before?: string;
  /** Words that the id, the title or the task must all hold. */
  search?: string;
}

const LISTING = { inTerminal: '"hive runs" lists them.' };

const CONDITIONS: Record<Exclude<keyof RunFilter, 'limit'>, string> = {
  status: 'status = ?',
  task: 'task = ?',
  before: 'seq < (SELECT seq FROM runs WHERE id = ?)',
  search: "holds_words(concat_ws(' ', id, result ->> 'title', (SELECT spec ->> 'task' FROM specs WHERE run = id)), ?)",
};

export interface Verdict extends Pick<RunResult, 'status' | 'intent'>, Pick<StepSummary, 'agent' | 'outcome'> {
  run: string;
  key: string;
  kind: FailureKind | null;
  /** 1 for a step of an executor or a builder. */
  builds: number | null;
}

/** The part of a run's specification that the store reads. */
interface StoredSpec extends Pick<RunResult, 'id' | 'title' | 'intent'> {
  workflow: Workflow;
  given: Facts;
  thread?: { runs: string[] };
  loop?: { task?: string };
}

export class Runs<Spec extends StoredSpec> {
  readonly #database: Database;
  readonly #history: History;

  constructor(database: Database, history: History) {
    this.#database = database;
    this.#history = history;
  }

  /** The run belongs to this process from the start. */
  create(spec: Spec): void {
    const { id, title, intent, workflow, given, thread, loop } = spec;
    const result: RunResult = {
      id,
      title,
      status: 'running',
      intent,
      workflow: workflow.name,
      base: given.work.base,
      commit: null,
      branch: null,
      answer: null,
      steps: [],
      failure: null,
      proof: null,
      notChecked: [],
      waitsFor: null,
      continues: thread?.runs.at(-1),
      fixTask: null,
      task: loop?.task ?? null,
      spend: this.#history.spendOfRun(id),
      startedAt: new Date().toISOString(),
    };
    this.#database.transaction(() => {
      const sql = 'INSERT INTO runs (id, status, owner, task, result) VALUES (?, ?, ?, ?, ?)';
      this.#database.run(sql, id, 'running', thisOwner(), result.task, JSON.stringify(result));
      this.#database.run('INSERT INTO specs VALUES (?, ?)', id, JSON.stringify(spec));
    });
  }

  has(id: string): boolean {
    return this.#database.get('SELECT 1 FROM runs WHERE id = ?', id) !== undefined;
  }

  /** Takes an id or the start of one; without either, the newest run. */
  find(prefix?: string): RunResult {
    const start = prefix?.toLowerCase();
    const rows =
      start === undefined
        ? this.#database.all<Row>('SELECT * FROM runs ORDER BY seq DESC LIMIT 1')
        : this.#database.all<Row>("SELECT * FROM runs WHERE id >= ? AND id < ? || '~' LIMIT 2", start, start);
    if (rows.length > 1) throw new UsageError(`Several runs start with "${prefix}".`, LISTING);
    if (rows[0]) return this.#resultOf(rows[0]);
    throw prefix === undefined
      ? new UsageError('There is no run yet.', { inTerminal: 'Start one with "hive check" or "hive run".' })
      : new UsageError(`No run "${prefix}".`, LISTING);
  }

  /** Newest first. An interrupted run is stored as running, so that filter finds both. */
  list({ limit = -1, ...filter }: RunFilter = {}): RunResult[] {
    const given = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((name) => filter[name]);
    const where = ['true', ...given.map((name) => CONDITIONS[name])].join(' AND ');
    const sql = `SELECT * FROM runs WHERE ${where} ORDER BY seq DESC LIMIT ?`;
    const rows = this.#database.all<Row>(sql, ...given.map((name) => filter[name] ?? null), limit);
    return rows.map((row) => this.#resultOf(row));
  }

  /** The branch that the loop worked for in its newest run of a task. */
  lastLandingBranch(): string | undefined {
    const sql = `SELECT spec ->> '$.loop.into' AS branch FROM specs
      WHERE run = (SELECT id FROM runs WHERE task IS NOT NULL ORDER BY seq DESC LIMIT 1)`;
    return this.#database.get<{ branch: string | null }>(sql)?.branch ?? undefined;
  }

  /** How each step and approval ended, oldest first, in the verified and failed runs that started since then. */
  verdictsSince(since: number): Verdict[] {
    const sql = `WITH ended AS MATERIALIZED (
        SELECT id, status, result ->> 'intent' AS intent FROM runs
        WHERE status IN ('verified', 'failed') AND result ->> 'startedAt' >= ? AND result ->> 'workflow' != 'race')
      SELECT run, status, intent, key, data ->> 'agent' AS agent, data ->> '$.outcome.kind' AS kind,
        data ->> 'action' = 'build' AS builds,
        ifnull(data ->> '$.outcome.outcome', 'rejected') AS outcome
      FROM ended JOIN events ON run = ended.id AND type IN ('step.finished', 'answer')
      WHERE ifnull(data ->> 'decision', 'reject') = 'reject' AND data ->> '$.outcome.passedOver' IS NULL
      ORDER BY events.id`;
    return this.#database.all(sql, new Date(since).toISOString());
  }

  spec(id: string): Spec {
    const row = this.#database.get<{ spec: string }>('SELECT spec FROM specs WHERE run = ?', id);
    if (!row) throw new UsageError(`No run "${id}".`);
    return JSON.parse(row.spec);
  }

  /** Makes this process the run's only owner if its status is one of `from`. Returns the dead owner, if there was one. */
  claim(id: string, from: RunStatus[]): { deadOwner: Owner | null } {
    return this.#database.transaction(() => {
      const { status } = this.find(id);
      if (!from.includes(status)) throw new UsageError(`Run ${id} is ${status}.`);
      const deadOwner = this.#database.get<Row>('SELECT * FROM runs WHERE id = ?', id)?.owner ?? null;
      const sql = "UPDATE runs SET status = 'running', owner = ?, cancel_requested = 0 WHERE id = ?";
      this.#database.run(sql, thisOwner(), id);
      return { deadOwner };
    });
  }

  /** Leaves the run interrupted although this process lives on. */
  abandon(id: string): void {
    this.#database.run('UPDATE runs SET owner = NULL WHERE id = ? AND owner = ?', id, thisOwner());
  }

  finish(result: RunResult): void {
    const sql = 'UPDATE runs SET status = ?, owner = NULL, result = ? WHERE id = ?';
    this.#database.run(sql, result.status, JSON.stringify(result), result.id);
  }

  requestCancel(id: string): void {
    this.#database.run('UPDATE runs SET cancel_requested = 1 WHERE id = ?', id);
  }

  isCancelRequested(id: string): boolean {
    return this.#database.get('SELECT 1 FROM runs WHERE id = ? AND cancel_requested', id) !== undefined;
  }

  #resultOf({ status, owner, result }: Row): RunResult {
    const stored: RunResult = JSON.parse(result);
    if (status !== 'running') return stored;
    return {
      ...stored,
      status: owner && isAlive(owner) ? 'running' : 'interrupted',
      failure: null,
      waitsFor: null,
      resumesAt: undefined,
      steps: this.#history.steps(stored.id),
      spend: this.#history.spendOfRun(stored.id),
    };
  }
}
