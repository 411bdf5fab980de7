import { laneOf, type RecordedEvent } from '../../core/events.ts';
import type { StepSummary } from '../../core/schemas/run.ts';
import type { Spend } from '../../core/schemas/usage.ts';
import { spendOf } from '../../core/usage.ts';
import { stepMessage } from '../text/behaviour.ts';
import type { Database } from './database.ts';

export type StoredEvent<Type = RecordedEvent['type']> = Extract<RecordedEvent, { type: Type }> & {
  id: number;
  run: string;
  at: number;
};

interface Row {
  id: number;
  run: string;
  at: number;
  data: string;
}

export const SPEND_GROUPS = {
  run: 'run',
  day: "date(at / 1000, 'unixepoch', 'localtime')",
  agent: "data ->> 'agent'",
  phase: "data ->> 'phase'",
} as const;

export const QUARTER_HOUR_MS = 15 * 60_000;

const SPEND =
  'count(*) AS calls, sum(cost) AS cost, sum(tokens) AS tokens, count(*) - count(cost) AS callsOfUnknownCost';
const IS_CALL = "type IN ('step.finished', 'step.stopped') AND data -> 'usage' IS NOT NULL";

function eventOf<Type>({ data, ...row }: Row): StoredEvent<Type> {
  return { ...JSON.parse(data), ...row };
}

/** The events of all runs. It is also the ledger: a step's spending is part of its event. */
export class History {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  record(run: string, event: RecordedEvent): StoredEvent {
    const at = Date.now();
    const { cost, tokens } = spendOf('usage' in event && event.usage ? [event.usage] : []);
    const [row] = this.#database.all<{ id: number }>(
      'INSERT INTO events (run, at, type, key, cost, tokens, data) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id',
      ...[run, at, event.type, 'key' in event ? event.key : null, cost, tokens, JSON.stringify(event)],
    );
    return { ...event, id: row?.id ?? 0, run, at };
  }

  /** Oldest first, of one key or of all. */
  find<Type extends RecordedEvent['type']>(run: string, type: Type, key?: string): StoredEvent<Type>[] {
    const select = 'SELECT id, run, at, data FROM events WHERE run = ? AND type = ?';
    const rows =
      key === undefined
        ? this.#database.all<Row>(`${select} ORDER BY id`, run, type)
        : this.#database.all<Row>(`${select} AND key = ? ORDER BY id`, run, type, key);
    return rows.map(eventOf<Type>);
  }

  /** The user's notes for the lane of a step or a gate. */
  notesAt(run: string, key: string): StoredEvent<'note'>[] {
    return this.find(run, 'note').filter(({ lane }) => lane === undefined || lane === laneOf(key));
  }

  /** Of all runs, oldest first. */
  after(id: number, limit: number): StoredEvent[] {
    const sql = 'SELECT id, run, at, data FROM events WHERE id > ? ORDER BY id LIMIT ?';
    return this.#database.all<Row>(sql, id, limit).map(eventOf<RecordedEvent['type']>);
  }

  ofRun(run: string, after = 0): StoredEvent[] {
    const sql = 'SELECT id, run, at, data FROM events WHERE run = ? AND +id > ? ORDER BY id';
    return this.#database.all<Row>(sql, run, after).map(eventOf<RecordedEvent['type']>);
  }

  lastId(): number {
    return this.#database.get<{ id: number | null }>('SELECT max(id) AS id FROM events')?.id ?? 0;
  }

  /** Of one lane, or of all. */
  steps(run: string, lane?: string): StepSummary[] {
    return this.find(run, 'step.finished')
      .filter(({ key, outcome }) => !('passedOver' in outcome) && laneOf(key) === (lane ?? laneOf(key)))
      .map(({ phase, action, agent, outcome, ms, parts, usage }) => ({
        phase,
        action,
        agent,
        outcome: outcome.outcome,
        ...(stepMessage(outcome) !== undefined && { message: stepMessage(outcome) }),
        ms,
        ...(parts && { parts }),
        ...usage,
      }));
  }

  spendOfRun(run: string): Spend {
    const ends = [...this.find(run, 'step.finished'), ...this.find(run, 'step.stopped')];
    return spendOf(ends.flatMap(({ usage }) => usage ?? []));
  }

  knownSpendSince(since: number): { cost: number; tokens: number } {
    const sql = `SELECT total(cost) AS cost, total(tokens) AS tokens FROM events
      WHERE at >= ? AND (cost IS NOT NULL OR tokens IS NOT NULL)`;
    return this.#database.get(sql, since) ?? { cost: 0, tokens: 0 };
  }

  /** The group that spent last comes first. */
  spendBy(group: keyof typeof SPEND_GROUPS, since = 0): (Spend & { name: string })[] {
    return this.#spendBy(SPEND_GROUPS[group], since);
  }

  /** Named by the time of their start. SQLite knows no time zones, but each one's days consist of these. */
  spendByQuarterHour(since: number): (Spend & { name: number })[] {
    return this.#spendBy(`at - at % ${QUARTER_HOUR_MS}`, since);
  }

  #spendBy<Name>(name: string, since: number): (Spend & { name: Name })[] {
    const sql = `SELECT ${name} AS name, ${SPEND} FROM events
      WHERE at >= ? AND ${IS_CALL} GROUP BY name ORDER BY max(id) DESC`;
    return this.#database.all(sql, since);
  }
}
