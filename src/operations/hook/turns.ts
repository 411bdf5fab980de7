// The start of a conversation, and the user's messages.

import { ACCEPT, type Answer } from './answer.ts';
import { baseAtCommit, noteBase } from './base.ts';
import { newPlace, otherConversations, type Place, writeConversation } from './conversation.ts';
import { headAt } from './history.ts';
import { rootsOf, type Visit } from './places.ts';
import { isTouchedSince, type Snapshot, withSnapshot } from './snapshots.ts';
import { transcriptBytes } from './transcript.ts';

const REMINDER =
  'Hive: changes from an earlier conversation did not hold, and are not part of its checks here. "hive check" shows them.';

/**
 * Clearing a conversation settles nothing, so the new one takes over what the old one left open. The event does not name
 * the old one: it is the one that was refused for these files, else the last that was active here.
 */
function takeOverCleared({ file, conversation }: Visit, root: string, tree: string): void {
  const others = otherConversations(file).filter(({ places }) => places[root]);
  const found = others.find(({ places }) => places[root]?.refused === tree) ?? others[0];
  if (!found) return;
  const { file: earlier, activeAt: _, ...cleared } = found;
  conversation.scheduled = cleared.scheduled;
  for (const [folder, place] of Object.entries(cleared.places)) {
    const { base, verdicts, idleAt, asked } = place;
    if (!idleAt) conversation.places[folder] = { ...newPlace(base), verdicts, asked, isOpen: true };
    place.refused = undefined;
  }
  writeConversation(earlier, { ...cleared, isWorking: false });
}

async function startAt({ file }: Visit, root: string, snapshot: Snapshot): Promise<Place> {
  const isRefused = otherConversations(file).some(({ places }) => places[root]?.refused === snapshot.tree);
  return {
    ...newPlace(await noteBase(root, snapshot)),
    idleAt: snapshot.tree,
    reminder: isRefused ? REMINDER : undefined,
  };
}

/** For a working tree that the agent has entered by itself. What was there before the turn is not its work. */
export async function enter({ conversation }: Visit, root: string, snapshot: Snapshot): Promise<Place> {
  const { turnAt, places } = conversation;
  const base = (await isTouchedSince(root, turnAt)) && (await baseAtCommit(root, await headAt(root, turnAt), turnAt));
  // A worktree lacks a hive.yaml that git ignores.
  const settings = Object.values(places)[0]?.base.settings;
  return newPlace(base ? { ...base, settings } : await noteBase(root, snapshot));
}

/** The programs send this event again when they compact or resume a conversation. */
export async function noteStart(visit: Visit): Promise<void> {
  const { event, gitFolder, roots, conversation } = visit;
  if (Object.keys(conversation.places).length > 0) return;
  for (const root of roots) {
    await withSnapshot({ root, gitFolder }, undefined, async (snapshot) => {
      if (event.isCleared) takeOverCleared(visit, root, snapshot.tree);
      conversation.places[root] ??= await startAt(visit, root, snapshot);
    });
  }
}

function asksToAccept(prompt: string): boolean {
  return new RegExp(`^\\s*${ACCEPT}\\b`, 'i').test(prompt);
}

/** What changed while nothing of the agent's ran is the user's doing, such as a pull or an edit. The base moves with it. */
export async function notePrompt(visit: Visit): Promise<Answer> {
  const { event, gitFolder, conversation } = visit;
  const { places, scheduled } = conversation;
  // A scheduled prompt and the report of background work arrive as if the user had sent them.
  const isAccepted = asksToAccept(event.prompt) && !scheduled.some(asksToAccept);
  const isReport = event.prompt.trimStart().startsWith('<task-notification>');
  const isIdle = isAccepted || (!isReport && !conversation.isWorking);
  if (isIdle) Object.assign(conversation, { turnAt: Date.now(), transcriptBytes: transcriptBytes(event) });
  conversation.isWorking = true;

  for (const root of rootsOf(visit)) {
    const place = places[root];
    places[root] = await withSnapshot({ root, gitFolder }, undefined, async (snapshot) => {
      if (isAccepted) return newPlace(await noteBase(root, snapshot));
      if (!place) return isIdle ? startAt(visit, root, snapshot) : enter(visit, root, snapshot);
      const isMoved = !isReport && place.idleAt !== undefined && place.idleAt !== snapshot.tree;
      return isMoved ? { ...place, base: await noteBase(root, snapshot) } : place;
    }).then((noted) => ({ ...noted, idleAt: undefined }));
  }
  if (isAccepted) return { toUser: 'Hive takes the files as they are now as the base for its checks.' };
  const ignored = `Hive ignores "${ACCEPT}" while the agent has scheduled that message for itself.`;
  return asksToAccept(event.prompt) ? { toUser: ignored } : {};
}
