// What a verdict means for a stop. This does no I/O, and updates the place for the next stop.

import { GAPS } from '../../core/gaps.ts';
import { ACCEPT, type Answer } from './answer.ts';
import type { Place, Verdict } from './conversation.ts';

const REFUSED = 'Hive checked your changes, and they do not hold.';
const MEND = 'Mend the code. Do not skip, delete or weaken tests.';
const UNDO_OR_EXPLAIN =
  'If the user asked for this, or the task needs it, keep it, tell them why and stop: they will be asked. Otherwise restore the tests and mend the code.';
const CLOSE_GAPS =
  'For each line named, add a test that would fail if it were wrong. Where no test can hold a line, tell the user why.';
const HOW_TO_ACCEPT = `If that is as you want it, start your next message with "${ACCEPT}".`;

function answerRejection(place: Place, verdict: Verdict, isNew: boolean): Answer {
  place.gaveUp = place.blocks >= verdict.maxBlocks;
  if (!place.gaveUp) {
    place.blocks++;
    return { toAgent: `${REFUSED}\n${verdict.text}\n${MEND}` };
  }
  if (verdict.maxBlocks === 0 && !isNew) return { toUser: `Hive: the changes still do not hold. ${HOW_TO_ACCEPT}` };
  verdict.maxBlocks = 0;
  return { toUser: `Hive: the agent has stopped, but its changes do not hold.\n${verdict.text}\n${HOW_TO_ACCEPT}` };
}

/** The agent is sent back once for each changed test. If it stands by the change, the user decides. */
function answerApproval(place: Place, { changes = [], version, text, maxBlocks }: Verdict): Answer {
  const { challenged, asked = [] } = place;
  const wasAsked = changes.every((change) => asked.includes(change));
  if (!wasAsked && challenged !== version && maxBlocks > 0 && place.blocks <= maxBlocks) {
    place.blocks++;
    place.challenged = version;
    return { toAgent: `Hive checked your changes.\n${text}\n${UNDO_OR_EXPLAIN}` };
  }
  const heading = wasAsked
    ? 'Hive: changed tests still wait for your approval.'
    : 'Hive: the agent stands by a change that needs your approval.';
  Object.assign(place, { asked: [...new Set([...asked, ...changes])], gaveUp: true });
  return { toUser: `${heading}\n${text}\n${HOW_TO_ACCEPT}` };
}

export function settle(place: Place, tree: string): void {
  const open = { isOpen: false, refused: undefined, gaveUp: false, owesTests: false, challenged: undefined };
  Object.assign(place, { ...open, idleAt: tree, blocks: 0 });
}

/** `isNew` says that no earlier stop had this verdict. */
export function answerVerdict(place: Place, tree: string, verdict: Verdict, isNew: boolean): Answer {
  const { outcome, text } = verdict;
  const { owesTests } = place;
  Object.assign(place, { isOpen: true, idleAt: undefined });
  if (outcome === 'rejected' || outcome === 'needs_approval') {
    place.refused = tree;
    return outcome === 'rejected' ? answerRejection(place, verdict, isNew) : answerApproval(place, verdict);
  }
  if (outcome === 'slow' || outcome === 'broken') {
    const way = `Run "hive check" yourself. To take the files as they are, start your next message with "${ACCEPT}".`;
    return { toUser: `Hive did not check the changes. ${text}\n${way}` };
  }
  if (outcome === 'gaps' && isNew && !owesTests && verdict.maxBlocks > 0) {
    place.owesTests = true;
    return { toAgent: `Hive checked your changes. ${GAPS}.\n${text}\n${CLOSE_GAPS}` };
  }
  settle(place, tree);
  if (outcome === 'gaps') return isNew || owesTests ? { toUser: `Hive: the agent has stopped. ${GAPS}.\n${text}` } : {};
  if (!isNew) return {};
  return outcome === 'passed'
    ? { toUser: `Hive checked the changes. ${text}`, isRoutine: true }
    : { toUser: `Hive did not check the changes. ${text}` };
}
