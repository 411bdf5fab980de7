import type { Database } from '../../base/store/database.ts';
import { checkTaskText } from '../../base/text/task.ts';
import { UsageError } from '../../core/errors.ts';
import type { Comment, TaskState } from '../../core/schemas/task.ts';
import type { Fix, NewTask, Task } from './task.ts';

type Row = Omit<Task, 'after' | 'fix'> & { after: string; fix: string | null };

const UNFINISHED = "state IN ('open', 'active', 'blocked')";
const SELECT = `SELECT id, title, body, priority, state,
  (SELECT json_group_array(waits_for) FROM dependencies WHERE task = tasks.id) AS after,
  occurrences, attempts, run, fix FROM tasks`;
const IS_READY = `state = 'open' AND NOT EXISTS (
  SELECT 1 FROM dependencies JOIN tasks AS other ON other.id = waits_for WHERE task = tasks.id AND other.${UNFINISHED})`;
/** Fix tasks have the three lowest ranks. */
const IS_FIX = 'rank < 3';

interface TaskFilter {
  state: TaskState | 'unfinished' | 'all';
  title?: string;
  /** Words that the id, the title, the body or the failed work must all hold. */
  search?: string;
  after?: string;
  limit: number;
}

export class Board {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(task: NewTask, mends?: { fix: Fix; fingerprint: string }): Task {
    const { title, body = '', priority = 'normal', after = [] } = task;
    checkTaskText(`${title}${body}`);
    if (!title.trim()) throw new UsageError('A task needs a title.');
    return this.#database.transaction(() => {
      const dependencies = after.map((other) => this.get(other).id);
      const id = `t${this.#database.get<{ next: number }>('SELECT ifnull(max(seq), 0) + 1 AS next FROM tasks')?.next}`;
      this.#database.run(
        "INSERT INTO tasks (id, title, body, priority, state, fingerprint, fix) VALUES (?, ?, ?, ?, 'open', ?, ?)",
        ...[id, title.trim(), body, priority, mends?.fingerprint ?? null, mends ? JSON.stringify(mends.fix) : null],
      );
      for (const other of dependencies) this.makeWait(id, other);
      return this.get(id);
    });
  }

  get(id: string): Task {
    const [task] = this.#select('WHERE id = ?', id.toLowerCase().replace(/^#?(?=\d)/, 't'));
    if (!task) throw new UsageError(`No task "${id}".`, { inTerminal: '"hive board list --all" lists them.' });
    return task;
  }

  all(limit = -1): Task[] {
    return this.#select('ORDER BY seq LIMIT ?', limit);
  }

  /** In the order in which the loop takes them. */
  inState(state: TaskState, limit = -1): Task[] {
    return this.#select('WHERE state = ? ORDER BY rank, seq LIMIT ?', state, limit);
  }

  unfinished(limit = Number.MAX_SAFE_INTEGER): Task[] {
    return (['blocked', 'active', 'open'] as const).flatMap((state) => this.inState(state, limit)).slice(0, limit);
  }

  /** The most urgent first; of done or closed tasks, the newest. `after` is the last task of the page before. */
  page({ state, title, search, after, limit }: TaskFilter): Task[] {
    const order = state === 'done' || state === 'closed' ? '-seq' : 'rank, seq';
    const clauses = `WHERE (?1 IN (state, 'all') OR (?1 = 'unfinished' AND ${UNFINISHED})) AND title = ifnull(?2, title)
      AND (?5 IS NULL OR holds_words(concat_ws(' ', id, title, body, fix ->> 'work'), ?5))
      AND (?3 IS NULL OR (${order}) > (SELECT ${order} FROM tasks WHERE id = ?3)) ORDER BY ${order} LIMIT ?4`;
    return this.#select(
      clauses,
      state,
      title?.trim() ?? null,
      after ? this.get(after).id : null,
      limit,
      search ?? null,
    );
  }

  lastDone(limit: number): Task[] {
    return this.#select("WHERE +state = 'done' ORDER BY seq DESC LIMIT ?", limit);
  }

  counts(): Record<TaskState, number> {
    const rows = this.#database.all<{ state: TaskState; n: number }>(
      'SELECT state, count(*) AS n FROM tasks GROUP BY 1',
    );
    const counted = Object.fromEntries(rows.map(({ state, n }) => [state, n]));
    return { open: 0, active: 0, blocked: 0, done: 0, closed: 0, ...counted };
  }

  unfinishedFixes(): Task[] {
    return this.#select(`WHERE ${UNFINISHED} AND ${IS_FIX} ORDER BY seq`);
  }

  unfinishedFix(fingerprint: string): Task | undefined {
    return this.#select(`WHERE fingerprint = ? AND +${UNFINISHED}`, fingerprint)[0];
  }

  /** A task that waited for this one and has gone ahead. */
  startedDependent(id: string): Task | undefined {
    const dependents = 'SELECT task FROM dependencies WHERE waits_for = ?';
    return this.#select(`WHERE state IN ('active', 'done') AND id IN (${dependents}) LIMIT 1`, id)[0];
  }

  /** The most urgent ordinary task that waits for nothing, of all or of those given. */
  nextReady(among?: string[]): Task | undefined {
    const only = among ? `AND id IN (${among.map(() => '?').join()})` : '';
    return this.#select(`WHERE ${IS_READY} AND rank >= 3 ${only} ORDER BY rank, seq LIMIT 1`, ...(among ?? []))[0];
  }

  /** Takes a ready task. If several processes try at once, only one gets true. */
  claim(id: string, claimant: string): boolean {
    const sql = `UPDATE tasks SET state = 'active', claimant = ? WHERE id = ? AND ${IS_READY}`;
    return this.#database.run(sql, claimant, id) > 0;
  }

  isClaimedBy(id: string, claimant: string): boolean {
    return this.#select("WHERE id = ? AND state = 'active' AND claimant = ?", id, claimant).length > 0;
  }

  claimedBy(claimant: string): Task[] {
    return this.#select("WHERE state = 'active' AND claimant = ? ORDER BY seq", claimant);
  }

  handOver(id: string, claimant: string): void {
    this.#database.run("UPDATE tasks SET state = 'active', claimant = ?, run = NULL WHERE id = ?", claimant, id);
  }

  /** Makes a task active under another claimant, and keeps its run. */
  reassign(id: string, claimant: string): void {
    this.#database.run("UPDATE tasks SET state = 'active', claimant = ? WHERE id = ?", claimant, id);
  }

  unclaimAll(claimant: string): void {
    this.#database.run("UPDATE tasks SET state = 'open' WHERE state = 'active' AND claimant = ?", claimant);
  }

  update(
    id: string,
    changes: Partial<Pick<Task, 'title' | 'body' | 'state' | 'priority' | 'occurrences' | 'attempts' | 'run'>>,
  ): void {
    const columns = Object.keys(changes).map((column) => `${column} = ?`);
    this.#database.run(`UPDATE tasks SET ${columns.join(', ')} WHERE id = ?`, ...Object.values(changes), id);
  }

  /** Replaces what a task waits for. Throws where that would close a circle. */
  setDependencies(id: string, others: string[]): void {
    const reaches = `WITH RECURSIVE awaited (id) AS (
      SELECT ?1 UNION SELECT waits_for FROM dependencies JOIN awaited ON task = awaited.id
    ) SELECT 1 FROM awaited WHERE id = ?2`;
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM dependencies WHERE task = ?', id);
      for (const other of others) {
        if (other === id) throw new UsageError(`${id} cannot wait for itself.`);
        if (this.#database.get(reaches, other, id))
          throw new UsageError(`${id} cannot wait for ${other}, which waits for it.`);
        this.makeWait(id, other);
      }
    });
  }

  /** The unfinished tasks that wait for this one. */
  dependents(id: string): Task[] {
    return this.#select(
      `WHERE ${UNFINISHED} AND id IN (SELECT task FROM dependencies WHERE waits_for = ?) ORDER BY seq`,
      id,
    );
  }

  /** For a new task, or for waiting on a fix task, which waits for nothing. Neither can close a circle. */
  makeWait(id: string, other: string): void {
    this.#database.run('INSERT OR IGNORE INTO dependencies VALUES (?, ?)', id, other);
  }

  comment(id: string, body: string, author: Comment['author']): void {
    checkTaskText(body);
    const sql = 'INSERT INTO comments (task, at, author, body) VALUES (?, ?, ?, ?)';
    this.#database.run(sql, this.get(id).id, new Date().toISOString(), author, body);
  }

  comments(id: string): Comment[] {
    return this.#database.all('SELECT at, author, body FROM comments WHERE task = ? ORDER BY id', id);
  }

  #select(clauses: string, ...parameters: (string | number | null)[]): Task[] {
    const rows = this.#database.all<Row>(`${SELECT} ${clauses}`, ...parameters);
    return rows.map((row) => ({ ...row, after: JSON.parse(row.after), fix: JSON.parse(row.fix ?? 'null') }));
  }
}
