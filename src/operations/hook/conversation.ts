// One small file for each conversation, so that a stop with nothing changed opens no database.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import type { Repository } from '../../services/workspace/repository.ts';

const KEPT_MS = 30 * 24 * 3_600_000;

/** Part of each file's name, so that a file of another shape is never read. Raise it when `Conversation` changes. */
const FORMAT = 1;

export interface Verdict {
  tree: string;
  /** `gaps` is a pass under `strict` with changed lines that the tests do not hold. */
  outcome: 'passed' | 'gaps' | 'rejected' | 'unchecked';
  text: string;
  /** How many stops running a rejection may block. It is 0 once the user has been told of it. */
  maxBlocks: number;
}

export interface Conversation {
  /** What the agent's work is compared with. `settings` is the text of hive.yaml at that time. */
  base: { tree: string; head?: string; settings?: string };
  /** The tree that the agent left with nothing held against it. It is unset while the agent works. */
  idleAt?: string;
  verdicts: Verdict[];
  blocks: number;
  /** The last stop went through although its tree was rejected. */
  gaveUp: boolean;
  /** The agent was sent back for gaps, and no stop has gone through since. */
  owesTests?: boolean;
  /** How many checks running were started and never answered. */
  unanswered: number;
  /** Why no further tree is checked. */
  paused?: 'slow' | 'broken';
  /** The last reason that the user was given for a tree not being checked. */
  told?: string;
}

export function newConversation(base: Conversation['base']): Conversation {
  return { base, idleAt: base.tree, verdicts: [], blocks: 0, gaveUp: false, unanswered: 0 };
}

export function conversationFile({ gitFolder, root }: Repository, session: string): string {
  return join(gitFolder, 'hive', 'conversations', `${digest([FORMAT, root, session])}.json`);
}

/** Undefined where the file is missing, or was cut short by a crash. */
export function readConversation(file: string): Conversation | undefined {
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, 'utf8');
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function removeOldConversations(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (changedAt < Date.now() - KEPT_MS) rmSync(path, { force: true });
  }
}

export function writeConversation(file: string, state: Conversation): void {
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file)) removeOldConversations(dirname(file));
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(state));
  renameSync(`${file}.${process.pid}`, file);
}

export interface Limits {
  seconds: number;
  /** Called before a check starts. From then on the caller's signals must abort the check instead of killing it. */
  stopSignal(): AbortSignal;
}
