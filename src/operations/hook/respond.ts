import { messageOf } from '../../core/errors.ts';
import { mayRunCommands } from '../../services/config/trust-record.ts';
import { git } from '../../services/workspace/git.ts';
import { type Answer, joinAnswers, outputOf } from './answer.ts';
import { baseAtCommit, noteBase } from './base.ts';
import { conversationFile, newConversation, newPlace, readConversation, writeConversation } from './conversation.ts';
import { type HookEvent, parseEvent } from './event.ts';
import { readBranches } from './history.ts';
import { rootsOf, type Site, sitesOf, type Visit } from './places.ts';
import type { HookAgent } from './programs.ts';
import type { Limits } from './prove.ts';
import { isTouchedSince, withSnapshot } from './snapshots.ts';
import { answerStop } from './stop.ts';
import { enter, notePrompt, noteStart } from './turns.ts';

export interface HookOptions extends Limits {
  /** The hook is in the user's own settings, and so is called in every repository. */
  user?: boolean;
}

/** A repository without a remote is the user's own. But a hook of Hive 0.2 does not say whether it is for all of them. */
async function isTrusted({ gitFolder, isForeign }: Site, { user }: HookOptions): Promise<boolean> {
  return mayRunCommands(gitFolder) || (!user && !isForeign && !(await git(gitFolder, ['remote'])));
}

async function answerUntrusted({ event, roots, conversation }: Visit): Promise<Answer> {
  if (event.kind !== 'stop') {
    conversation.turnAt = Date.now();
    return {};
  }
  for (const root of roots)
    if (await isTouchedSince(root, conversation.turnAt))
      return {
        toUser: `Hive did not check the changes in ${root}. To let it run that repository's tests, run "hive trust" there.`,
      };
  return {};
}

async function stopEverywhere(visit: Visit, sawStart: boolean): Promise<Answer> {
  const { gitFolder, conversation, roots } = visit;
  const answers: Answer[] = [];
  for (const root of rootsOf(visit)) {
    const branches = readBranches(root);
    const answer = await withSnapshot({ root, gitFolder }, conversation.places[root]?.base.tree, async (snapshot) => {
      conversation.places[root] ??= sawStart
        ? await enter(visit, root, snapshot)
        : newPlace((await baseAtCommit(root, 'HEAD', Date.now())) ?? (await noteBase(root, snapshot)));
      return answerStop({ ...visit, root, snapshot, place: conversation.places[root], branches: await branches });
    });
    const named = (text?: string): string | undefined =>
      text && !roots.includes(root) ? `In ${root}:\n${text}` : text;
    answers.push({ ...answer, toAgent: named(answer.toAgent), toUser: named(answer.toUser) });
  }
  return joinAnswers(answers);
}

/** Cursor shows the user nothing of a hook's, so the agent is asked to. The stop after that goes through. */
function relayed({ event, conversation }: Visit, answer: Answer): Answer {
  if (event.sender !== 'cursor') return answer;
  const mustTell = Boolean(answer.toUser && !answer.toAgent && !answer.isRoutine && !conversation.isRelaying);
  conversation.isRelaying = mustTell;
  return mustTell
    ? { toAgent: `Change nothing more. Pass this on to the user word for word, and stop:\n${answer.toUser}` }
    : answer;
}

async function answerVisit(visit: Visit, options: HookOptions, program: HookAgent, sawStart: boolean): Promise<Answer> {
  const { event, conversation } = visit;
  if (event.kind === 'stop') {
    const { lastStop } = conversation;
    if (event.isAborted || (lastStop?.id === event.id && lastStop.program !== program)) return {};
    conversation.lastStop = { id: event.id, program };
  }
  if (!(await isTrusted(visit, options)))
    return event.kind === 'stop' ? relayed(visit, await answerUntrusted(visit)) : answerUntrusted(visit);
  if (event.kind === 'start') return noteStart(visit).then(() => ({}));
  if (event.kind === 'prompt') return notePrompt(visit);
  conversation.scheduled = event.scheduled;
  const answer = relayed(visit, await stopEverywhere(visit, sawStart));
  conversation.isWorking = Boolean(answer.toAgent || event.background);
  return answer;
}

async function answerEvent(program: HookAgent, event: HookEvent, options: HookOptions): Promise<Answer> {
  const answers: Answer[] = [];
  let turnAt: number | undefined;
  // The repositories in which the conversation is known come first, and tell the others when the turn began.
  for (const site of event.kind ? await sitesOf(event) : []) {
    const file = conversationFile(site.gitFolder, event.session);
    const known = readConversation(file);
    turnAt ??= known?.turnAt;
    const conversation = known ?? { ...newConversation(file), ...(turnAt && { turnAt }) };
    const save = (): void => writeConversation(file, conversation);
    const visit = { ...site, event, limits: options, file, conversation, save };
    const answer = await answerVisit(visit, options, program, turnAt !== undefined);
    save();
    answers.push(answer);
  }
  return joinAnswers(answers);
}

/** Answers one event of an agent program. A fault of its own is told to the user, and blocks nothing. */
export async function respondToHook(
  program: HookAgent,
  input: Promise<string>,
  options: HookOptions,
): Promise<object | undefined> {
  let sender = program;
  try {
    const text = await input;
    if (process.env.HIVE_RUN_ID) return undefined;
    const event = parseEvent(program, text);
    sender = event.sender;
    return outputOf(sender, await answerEvent(program, event, options));
  } catch (error) {
    const toUser = `Hive's hook checked nothing. ${messageOf(error)}`;
    // Cursor has no other way to show a hook's text than as its error.
    if (sender === 'cursor') throw new Error(toUser);
    return outputOf(sender, { toUser });
  }
}
