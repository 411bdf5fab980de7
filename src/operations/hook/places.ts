// Which repositories and working trees an event concerns.

import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { listIfPresent, readIfPresent } from '../../services/workspace/files.ts';
import { findRepository, type Repository } from '../../services/workspace/repository.ts';
import { type Conversation, conversationFile, otherConversations } from './conversation.ts';
import type { HookEvent } from './event.ts';
import type { Limits } from './prove.ts';

/** The programs name the folder that they were started in, wherever the agent's shell is now. */
const PROJECT_VARIABLES = ['CLAUDE_PROJECT_DIR', 'GEMINI_PROJECT_DIR', 'FACTORY_PROJECT_DIR'];

export interface Site {
  gitFolder: string;
  /** The working trees that the event names. */
  roots: string[];
  /** The conversation began in another repository. */
  isForeign: boolean;
}

/** One event in one repository. */
export interface Visit extends Site {
  event: HookEvent;
  limits: Limits;
  file: string;
  conversation: Conversation;
  save(): void;
}

async function repositoriesAt(folders: string[]): Promise<Repository[]> {
  const found = await Promise.all([...new Set(folders)].filter((folder) => existsSync(folder)).map(findRepository));
  // Gemini CLI can strip HIVE_RUN_ID from a hook's environment, so Hive's checkouts are known by their place too.
  return found.flatMap((one) => (one && !one.root.startsWith(dirname(one.poolFolder) + sep) ? one : []));
}

export async function sitesOf({ folders, session }: HookEvent): Promise<Site[]> {
  const isKnown = ({ gitFolder }: Repository): boolean => existsSync(conversationFile(gitFolder, session));
  const here = await repositoriesAt(folders);
  const started = [...PROJECT_VARIABLES.flatMap((name) => process.env[name] || []), process.cwd()];
  const elsewhere = started.filter((folder) => !folders.includes(folder) && !here.some(({ root }) => root === folder));
  const outer = here.filter((one) => !isKnown(one)).map(({ root }) => dirname(root));
  // An error about a folder above must not keep the agent's own from being checked.
  const others = [...(await repositoriesAt(elsewhere)), ...(await repositoriesAt(outer).catch(() => []))];
  const known = [...here, ...others].filter(isKnown);
  // A submodule or a nested clone belongs to the repository around it.
  const fresh = here.filter((one) => !isKnown(one) && !known.some(({ root }) => one.root.startsWith(root + sep)));
  return [...new Set([...known, ...fresh].map(({ gitFolder }) => gitFolder))].map((gitFolder) => ({
    gitFolder,
    roots: here.filter((one) => one.gitFolder === gitFolder).map(({ root }) => root),
    isForeign: known.length > 0 && !known.some((one) => one.gitFolder === gitFolder),
  }));
}

/** The worktrees that were made during the turn, unless another conversation works there. */
function newWorktrees({ gitFolder, conversation, file }: Visit): string[] {
  const made = listIfPresent(join(gitFolder, 'worktrees')).flatMap((name) => {
    const pointer = join(gitFolder, 'worktrees', name, 'gitdir');
    const isNew = (statSync(pointer, { throwIfNoEntry: false })?.mtimeMs ?? 0) > conversation.turnAt;
    return isNew ? dirname(resolve(dirname(pointer), readIfPresent(pointer)?.trim() ?? '')) : [];
  });
  const others = made.length > 0 ? otherConversations(file) : [];
  return made.filter((root) => !others.some(({ places }) => places[root]));
}

/** The working trees to look at. */
export function rootsOf(visit: Visit): string[] {
  const roots = [...Object.keys(visit.conversation.places), ...visit.roots, ...newWorktrees(visit)];
  return [...new Set(roots)].filter((root) => existsSync(join(root, '.git')));
}
