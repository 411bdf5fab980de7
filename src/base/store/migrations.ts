import { ADD_CODES } from './add-codes.ts';

/** The format's version is the number of migrations applied. Never edit a released one; add another. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL,
    owner TEXT,
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    task TEXT,
    result TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_status ON runs (status, seq);
  CREATE INDEX runs_by_task ON runs (task) WHERE task IS NOT NULL;

  CREATE TABLE specs (run TEXT PRIMARY KEY REFERENCES runs (id), spec TEXT NOT NULL) STRICT;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id),
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    key TEXT,
    cost REAL,
    tokens INTEGER,
    data TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_run ON events (run, type, key);
  CREATE INDEX events_with_spend ON events (at, cost, tokens) WHERE cost IS NOT NULL OR tokens IS NOT NULL;
  CREATE INDEX events_of_calls ON events (at, cost, tokens, data ->> 'agent', data ->> 'phase')
    WHERE type IN ('step.finished', 'step.stopped') AND data -> 'usage' IS NOT NULL;

  CREATE TABLE tasks (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    priority TEXT NOT NULL,
    state TEXT NOT NULL,
    occurrences INTEGER NOT NULL DEFAULT 1,
    attempts INTEGER NOT NULL DEFAULT 0,
    run TEXT,
    claimant TEXT,
    fingerprint TEXT,
    rank INTEGER GENERATED ALWAYS AS (
      (fingerprint IS NULL) * 3 + CASE priority WHEN 'high' THEN 0 WHEN 'normal' THEN 1 ELSE 2 END
    ),
    fix TEXT,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX tasks_by_state ON tasks (state, rank, seq);
  CREATE INDEX tasks_by_fingerprint ON tasks (fingerprint) WHERE fingerprint IS NOT NULL;

  CREATE TABLE dependencies (
    task TEXT NOT NULL REFERENCES tasks (id),
    waits_for TEXT NOT NULL REFERENCES tasks (id),
    PRIMARY KEY (task, waits_for)
  ) STRICT;

  CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    task TEXT NOT NULL REFERENCES tasks (id),
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX comments_by_task ON comments (task);

  CREATE TABLE leases (name TEXT PRIMARY KEY, owner TEXT NOT NULL, run TEXT) STRICT;
  CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE lessons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    words TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    at TEXT NOT NULL
  ) STRICT;
  CREATE VIRTUAL TABLE lesson_search USING fts5 (words, tokenize = 'porter unicode61');
  `,
  ADD_CODES,
];
