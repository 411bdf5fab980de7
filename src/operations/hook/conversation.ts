// One small file for each conversation, so that a stop with nothing changed opens no database.

import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import {
  listIfPresent,
  makePrivateFolder,
  readIfPresent,
  removeOldest,
  writeWhole,
} from '../../services/workspace/files.ts';

const KEPT = { entries: 500, bytes: 50_000_000, ms: 30 * 24 * 3_600_000 };
/** Part of each file's name, so that a file of another shape is never read. Raise it when `Conversation` changes. */
const FORMAT = 'v2-';

/** What the agent's work is compared with. */
export interface Base {
  tree: string;
  head?: string;
  branch?: string;
  /** The text of hive.yaml at that time. */
  settings?: string;
  /** The commit of each local branch at that time. */
  branches: Record<string, string>;
  at: number;
}

export interface Verdict {
  /** `gaps` is a pass under `strict` with changed lines that the tests do not hold. `broken` may pass by itself. */
  outcome: 'passed' | 'gaps' | 'needs_approval' | 'rejected' | 'unchecked' | 'slow' | 'broken';
  text: string;
  /** How many stops running it may block. It is 0 once the user has been told of it. */
  maxBlocks: number;
  /** With `needs_approval`: one name for each changed test, and one for the content of their files. */
  changes?: string[];
  version?: string;
}

/** What the hook knows of one working tree in one conversation. */
export interface Place {
  base: Base;
  /** The tree that the agent left with nothing held against it. It is unset while anything of the agent's may run. */
  idleAt?: string;
  /** The last stop left work that was refused or not checked. */
  isOpen?: boolean;
  /** The tree of that stop, if it was refused. */
  refused?: string;
  verdicts: (Verdict & { base: string; tree: string })[];
  blocks: number;
  /** The last stop went through although its tree was rejected. */
  gaveUp?: boolean;
  /** The agent was sent back for gaps, and no stop has gone through since. */
  owesTests?: boolean;
  /** The version of the changed tests that the agent was sent back for. */
  challenged?: string;
  /** The changed tests that the user has been asked about. */
  asked?: string[];
  /** The time limit of each check that timed out, since the last one that did not. */
  timeouts?: number[];
  /** Digests of the notices that the user has had. */
  told?: string[];
  /** For the next stop. */
  reminder?: string;
}

export interface Conversation {
  /** When the user last gave the agent a turn with nothing left open. */
  turnAt: number;
  /** The size of the transcript at that time. */
  transcriptBytes: number;
  /** The agent is in a turn, or waits for its background work. */
  isWorking?: boolean;
  /** The prompts that the agent has scheduled for itself. */
  scheduled: string[];
  /** The last stop asked the agent to pass a message on to the user. */
  isRelaying?: boolean;
  /** The last stop, for programs that also run the hooks of another. */
  lastStop?: { id: string; program: string };
  /** By their roots. */
  places: Record<string, Place>;
}

export function newPlace(base: Base): Place {
  return { base, verdicts: [], blocks: 0 };
}

export function conversationFile(gitFolder: string, session: string): string {
  return join(gitFolder, 'hive', 'conversations', `${FORMAT}${digest(session)}.json`);
}

export function readConversation(file: string): Conversation | undefined {
  const text = readIfPresent(file);
  return text ? JSON.parse(text) : undefined;
}

function filesBeside(file: string): string[] {
  const folder = dirname(file);
  return listIfPresent(folder)
    .map((name) => join(folder, name))
    .filter((other) => other !== file);
}

export function writeConversation(file: string, conversation: Conversation): void {
  writeWhole(file, JSON.stringify(conversation));
}

export function newConversation(file: string): Conversation {
  makePrivateFolder(dirname(dirname(file)));
  removeOldest(filesBeside(file), KEPT);
  return { turnAt: Date.now(), transcriptBytes: 0, scheduled: [], places: {} };
}

/** The other conversations in the repository, the most recently active first. */
export function otherConversations(file: string): (Conversation & { file: string; activeAt: number })[] {
  const others = filesBeside(file).flatMap((other) => {
    const conversation = other.startsWith(join(dirname(file), FORMAT)) && readConversation(other);
    const activeAt = statSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return conversation ? { ...conversation, file: other, activeAt } : [];
  });
  return others.sort((a, b) => b.activeAt - a.activeAt);
}
