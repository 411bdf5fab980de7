import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { findRepository, type Repository, workAt } from '../../services/workspace/repository.ts';
import { snapshotWorkingTree } from '../../services/workspace/working-tree.ts';
import type { Limits } from './conversation.ts';
import {
  type Conversation,
  conversationFile,
  newConversation,
  readConversation,
  writeConversation,
} from './conversation.ts';
import { type HookEvent, parseEvent } from './event.ts';
import { type HookProgram, PROTOCOLS } from './programs.ts';
import { ACCEPT, type Answer, answerStop } from './stop.ts';

/** What the program reads on the hook's stdout. */
export interface HookOutput {
  decision?: string;
  reason?: string;
  systemMessage?: string;
}

/** An agent's shell may be in a submodule or a nested clone. The conversation then stays with the outer repository. */
async function repositoryOf({ cwd, session }: HookEvent): Promise<Repository | undefined> {
  const isKnown = (repository: Repository): boolean => existsSync(conversationFile(repository, session));
  const inner = await findRepository(cwd);
  if (!inner || isKnown(inner)) return inner;
  const outer = await findRepository(dirname(inner.root)).catch(() => undefined);
  return outer && outer.gitFolder !== inner.gitFolder && isKnown(outer) ? outer : inner;
}

async function startAt(root: string, tree: string): Promise<Conversation> {
  return newConversation(await (await import('./base.ts')).noteBase(root, tree));
}

/** What changed while the agent was idle is the user's doing, such as a pull or an edit, so the base moves with it. */
async function afterPrompt(root: string, tree: string, known?: Conversation): Promise<Conversation> {
  const isMoved = known?.idleAt !== undefined && known.idleAt !== tree;
  const state = known && !isMoved ? known : await startAt(root, tree);
  return { ...state, idleAt: undefined, paused: known?.paused === 'slow' ? 'slow' : state.paused };
}

/** For a stop in a conversation whose start the hook did not see. */
async function startAtHead(root: string, tree: string): Promise<Conversation> {
  const head = await workAt(root, 'HEAD');
  return newConversation({ tree: head?.tree ?? tree, head: head?.commit });
}

async function answerEvent(program: HookProgram, event: HookEvent, limits: Limits): Promise<Answer> {
  const { events } = PROTOCOLS[program];
  const repository = Object.values(events).includes(event.name) && (await repositoryOf(event));
  // Gemini CLI can strip HIVE_RUN_ID from a hook's environment, so Hive's checkouts are known by their place too.
  if (!repository || repository.root.startsWith(dirname(repository.poolFolder) + sep)) return {};
  const { root } = repository;
  const file = conversationFile(repository, event.session);
  const known = readConversation(file);
  const save = (state: Conversation): void => writeConversation(file, state);
  const tree = await snapshotWorkingTree(root);
  if (event.name === events.start) {
    // The programs send this event again when they compact or resume a conversation.
    if (!known) save(await startAt(root, tree));
    return {};
  }
  if (event.name === events.prompt) {
    const isAccepted = new RegExp(`^\\s*${ACCEPT}\\b`, 'i').test(event.prompt);
    save(await afterPrompt(root, tree, isAccepted ? undefined : known));
    return isAccepted ? { toUser: 'Hive takes the files as they are now as the base for its checks.' } : {};
  }
  const state = known ?? (await startAtHead(root, tree));
  return answerStop({ root, tree, state, save, wasSentBack: event.wasSentBack }, limits);
}

/** Answers one event of an agent program. It never throws: a fault of its own is told to the user and blocks nothing. */
export async function respondToHook(program: HookProgram, input: Promise<string>, limits: Limits): Promise<HookOutput> {
  try {
    const text = await input;
    if (process.env.HIVE_RUN_ID) return {};
    const { toAgent, toUser } = await answerEvent(program, parseEvent(text), limits);
    return toAgent ? { decision: PROTOCOLS[program].block, reason: toAgent } : { systemMessage: toUser };
  } catch (error) {
    return { systemMessage: `Hive's hook checked nothing. ${messageOf(error)}` };
  }
}
