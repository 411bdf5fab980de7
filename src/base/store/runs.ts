import { UsageError } from '../../core/errors.ts';
import type { Facts } from '../../core/facts.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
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
  /** Part of the title or the id. */
  search?: string;
}

const CONDITIONS: Record<Exclude<keyof RunFilter, 'limit'>, string> = {
  status: 'status = ?',
  task: 'task = ?',
  before: 'seq < (SELECT seq FROM runs WHERE id = ?)',
  search: "instr(lower(id || ' ' || (result ->> 'title')), lower(?))",
};

/** Steps of format 1 have no action. */
const BUILDS = "ifnull(value ->> 'action' = 'build', value ->> 'phase' IN ('executor', 'builder'))";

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
    if (rows.length > 1) throw new UsageError(`Several runs start with "${prefix}". "hive runs" lists them.`);
    if (rows[0]) return this.#resultOf(rows[0]);
    throw new UsageError(prefix === undefined ? 'There is no run yet.' : `No run "${prefix}". "hive runs" lists them.`);
  }

  /** Newest first. An interrupted run is stored as running, so that filter finds both. */
  list({ limit = -1, ...filter }: RunFilter = {}): RunResult[] {
    const given = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((name) => filter[name]);
    const where = ['true', ...given.map((name) => CONDITIONS[name])].join(' AND ');
    const sql = `SELECT * FROM runs WHERE ${where} ORDER BY seq DESC LIMIT ?`;
    const rows = this.#database.all<Row>(sql, ...given.map((name) => filter[name] ?? null), limit);
    return rows.map((row) => this.#resultOf(row));
  }

  /**
   * Verified and failed runs by the agent that built first. A first attempt has no rejection and no broken build.
   * Races are left out, since their losers are stopped and not judged.
   */
  firstAttempts(since: number): { agent: string; runs: number; verifiedAtFirstAttempt: number }[] {
    const steps = "json_each(result, '$.steps')";
    const isSetback = `value ->> 'outcome' = 'rejected' OR (${BUILDS} AND value ->> 'outcome' = 'failed')`;
    const sql = `SELECT (SELECT value ->> 'agent' FROM ${steps} WHERE ${BUILDS} LIMIT 1) AS agent, count(*) AS runs,
        sum(status = 'verified' AND NOT EXISTS (SELECT 1 FROM ${steps} WHERE ${isSetback})
          AND NOT EXISTS (SELECT 1 FROM events WHERE run = runs.id AND type = 'answer' AND data ->> 'decision' = 'reject')
        ) AS verifiedAtFirstAttempt
      FROM runs WHERE status IN ('verified', 'failed') AND result ->> 'startedAt' >= ? AND result ->> 'workflow' != 'race'
      GROUP BY agent HAVING agent IS NOT NULL ORDER BY runs DESC`;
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
