// Decides whether the agent may stop with the files of one working tree.

import { join } from 'node:path';
import { digest } from '../../base/text/digest.ts';
import { messageOf } from '../../core/errors.ts';
import { tryGit } from '../../services/workspace/git.ts';
import { resolveCommit } from '../../services/workspace/repository.ts';
import { refuseEditedSubmodules } from '../../services/workspace/working-tree.ts';
import { type Answer, joinAnswers } from './answer.ts';
import { baseAtCommit, noteBase } from './base.ts';
import { type Base, otherConversations, type Place, type Verdict } from './conversation.ts';
import { type Branches, branchesLeftBehind, headAt, withArrivals } from './history.ts';
import type { Visit } from './places.ts';
import { isNewer, type Snapshot } from './snapshots.ts';
import { conductSince } from './transcript.ts';
import { answerVerdict, settle } from './verdicts.ts';

const KEPT_VERDICTS = 50;
/** One check may be slow because of the agent's change. After two, the suite is the likely cause. */
const MAX_TIMEOUTS = 2;
/** A conversation that has been silent in its turn for longer was probably ended. */
const ACTIVE_MS = 3_600_000;

interface Stop extends Visit {
  root: string;
  place: Place;
  snapshot: Snapshot;
  branches: Branches;
}

/** The message for the user, if the changes are not this conversation's. */
async function blameOthers({ root, file, event, conversation, snapshot }: Stop): Promise<string | undefined> {
  const others = otherConversations(file).filter(({ places }) => places[root]);
  if (others.some(({ places }) => places[root]?.refused === snapshot.tree))
    return 'Hive: the changes of another conversation in this folder do not hold. "hive check" shows why.';
  const conduct = await conductSince(event, conversation.transcriptBytes);
  const isOtherAtWork = others.some(({ isWorking, activeAt }) => isWorking && activeAt > Date.now() - ACTIVE_MS);
  if (conduct === 'read') return 'Hive did not check the changed files, since this conversation has only read.';
  if (conduct === 'ran commands' && isOtherAtWork)
    return 'Hive did not check the changed files: another conversation is at work in this folder, and is checked when it stops.';
  return undefined;
}

async function check({ root, place, snapshot, limits }: Stop, base: Base): Promise<Verdict> {
  const timeouts = (place.timeouts ?? []).filter((seconds) => seconds >= limits.seconds);
  if (timeouts.length >= MAX_TIMEOUTS) {
    const text = `Its last checks took over ${limits.seconds} seconds. To allow more, install the hook again with a higher --timeout.`;
    return { outcome: 'slow', text, maxBlocks: 0 };
  }
  const verdict = await (await import('./prove.ts')).proveTree(root, base, snapshot.tree, limits);
  place.timeouts = verdict.outcome === 'slow' ? [...timeouts, limits.seconds] : [];
  if (verdict.outcome === 'broken') return verdict;
  const kept = { ...verdict, base: base.tree, tree: snapshot.tree };
  place.verdicts = [...place.verdicts, kept].slice(-KEPT_VERDICTS);
  return kept;
}

/** What to compare with now. A kept snapshot that was removed gives way to the commit of its time. */
async function currentBase({ root, place, branches }: Stop): Promise<Base> {
  const [exists, head] = await Promise.all([
    tryGit(root, ['cat-file', '-e', place.base.tree]),
    resolveCommit(root, 'HEAD'),
  ]);
  if (exists.code !== 0) {
    const { at, settings } = place.base;
    place.base = { ...((await baseAtCommit(root, await headAt(root, at), at)) ?? place.base), settings };
  }
  return head ? { ...place.base, tree: await withArrivals(root, place.base, head, branches.current) } : place.base;
}

async function judge(stop: Stop): Promise<Answer> {
  const { root, place, snapshot, event } = stop;
  const { tree } = snapshot;
  const base = tree === place.base.tree ? place.base : await currentBase(stop);
  if (tree === base.tree) {
    settle(place, tree);
    return {};
  }
  const known = place.verdicts.find((verdict) => verdict.base === base.tree && verdict.tree === tree);
  if (event.background === 'agents' && known?.outcome !== 'passed') {
    place.isOpen = true;
    return { toUser: 'Hive will check the changes when the agents in the background have ended.' };
  }
  if (known) return answerVerdict(place, tree, known, false);
  const toUser = place.isOpen ? undefined : await blameOthers(stop);
  if (toUser) {
    place.base = await noteBase(root, snapshot);
    settle(place, tree);
    return { toUser };
  }
  // Saved first, so that work whose check is interrupted never becomes the base.
  Object.assign(place, { isOpen: true, idleAt: undefined });
  stop.save();
  return answerVerdict(place, tree, await check(stop, base), true);
}

/** Notices about work that the snapshot leaves out. The user gets each once. */
async function tellUnchecked({ root, place, snapshot, branches, conversation }: Stop): Promise<Answer[]> {
  const large = snapshot.leftOut.filter((path) => isNewer(join(root, path), conversation.turnAt));
  const left = await branchesLeftBehind(root, place.base, branches);
  const notices = [
    ...large.map((path) => `Hive leaves ${path} out of its checks: it is untracked and large.`),
    ...left.map(
      (name) =>
        `Hive has not checked ${name} at ${branches.commits[name]?.slice(0, 8)}. To do that: hive check ${name}`,
    ),
    ...(await refuseEditedSubmodules(root).then(
      () => [],
      (error: unknown) => [`Hive checks nothing inside a submodule. ${messageOf(error)}`],
    )),
    ...(place.reminder ? [place.reminder] : []),
  ].filter((notice) => !place.told?.includes(digest(notice)));
  place.told = [...(place.told ?? []), ...notices.map(digest)].slice(-100);
  return notices.map((toUser) => ({ toUser }));
}

export async function answerStop(stop: Stop): Promise<Answer> {
  const { place, event } = stop;
  // Gemini CLI drops `wasSentBack` after a tool call, so a new turn also needs a stop that went through.
  if (place.gaveUp && !event.wasSentBack) Object.assign(place, { blocks: 0, gaveUp: false });
  const answer = await judge(stop);
  if (event.background) place.idleAt = undefined;
  return answer.toAgent ? answer : joinAnswers([answer, ...(await tellUnchecked(stop))]);
}
