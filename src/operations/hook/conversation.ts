// One small file for each conversation, so that a stop with nothing changed opens no database.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { digest } from '../../base/text/digest.ts';
import type { Repository } from '../../services/workspace/repository.ts';

const KEPT_MS = 30 * 24 * 3_600_000;

const verdict = z.object({
  tree: z.string(),
  outcome: z.enum(['passed', 'rejected', 'unchecked']),
  text: z.string(),
  /** How many stops running a rejection may block. It is 0 once the user has been told of it. */
  maxBlocks: z.number(),
});
export type Verdict = z.infer<typeof verdict>;

const conversation = z.object({
  /** What the agent's work is compared with. `settings` is the text of hive.yaml at that time. */
  base: z.object({ tree: z.string(), head: z.string().optional(), settings: z.string().optional() }),
  /** The tree that the agent left with nothing held against it. It is unset while the agent works. */
  idleAt: z.string().optional(),
  verdicts: z.array(verdict).default([]),
  blocks: z.number().default(0),
  /** The last stop went through although its tree was rejected. */
  gaveUp: z.boolean().default(false),
  /** How many checks running were started and never answered. */
  unanswered: z.number().default(0),
  /** Why no further tree is checked. */
  paused: z.enum(['slow', 'broken']).optional(),
  /** The last reason that the user was given for a tree not being checked. */
  told: z.string().optional(),
});
export type Conversation = z.infer<typeof conversation>;

export function newConversation(base: Conversation['base']): Conversation {
  return conversation.parse({ base, idleAt: base.tree });
}

export function conversationFile({ gitFolder, root }: Repository, session: string): string {
  return join(gitFolder, 'hive', 'conversations', `${digest([root, session])}.json`);
}

/** Undefined where the file is missing or damaged. */
export function readConversation(file: string): Conversation | undefined {
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, 'utf8');
  try {
    return conversation.parse(JSON.parse(text));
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
