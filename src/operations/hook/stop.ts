import { GAPS } from '../../core/gaps.ts';
import type { Conversation, Limits, Verdict } from './conversation.ts';

/** A message that starts with these words moves the base. Only the user can send a message. */
export const ACCEPT = 'hive accept';

const KEPT_VERDICTS = 50;
/** One check without an answer may be the user's interruption. After two, the program's limit is the likely cause. */
const MAX_UNANSWERED = 2;

export interface Answer {
  /** Blocks the stop. */
  toAgent?: string;
  toUser?: string;
}

interface Stop {
  root: string;
  tree: string;
  state: Conversation;
  save(state: Conversation): void;
  /** The program says that some hook has blocked a stop in this turn. */
  wasSentBack: boolean;
}

const CLOSE_GAPS =
  'For each line named, add a test that would fail if it were wrong. Where no test can hold a line, tell the user why.';
const PAUSED = {
  slow: `Hive checks nothing more in this conversation. Run "hive check" yourself, or send "${ACCEPT}" to start afresh. To allow more time, install the hook again with a higher --timeout.`,
  broken: `Hive checks nothing more until you change a file between turns, or send "${ACCEPT}".`,
};

function pause(state: Conversation, why: keyof typeof PAUSED, tree: string, text: string): Verdict {
  state.paused = why;
  return { tree, outcome: 'unchecked', text: `${text}\n${PAUSED[why]}`, maxBlocks: 0 };
}

async function check({ root, tree, state, save }: Stop, limits: Limits): Promise<Verdict> {
  if (state.unanswered >= MAX_UNANSWERED) {
    return pause(state, 'slow', tree, 'Its last two checks were stopped before they ended.');
  }
  const { proveTree } = await import('./prove.ts');
  save({ ...state, unanswered: state.unanswered + 1 });
  const { outcome, text, maxBlocks } = await proveTree(root, state.base, tree, limits);
  state.unanswered = 0;
  if (outcome === 'slow' || outcome === 'broken') return pause(state, outcome, tree, text);
  const verdict = { tree, outcome, text, maxBlocks };
  state.verdicts = [...state.verdicts, verdict].slice(-KEPT_VERDICTS);
  return verdict;
}

function answerRejection({ state, wasSentBack }: Stop, verdict: Verdict, isNew: boolean): Answer {
  // Gemini CLI drops `wasSentBack` after a tool call, so a new turn also needs a stop that went through.
  if (state.gaveUp && !wasSentBack) state.blocks = 0;
  state.idleAt = undefined;
  state.gaveUp = state.blocks >= verdict.maxBlocks;
  if (!state.gaveUp) {
    state.blocks++;
    const advice =
      'Mend the code. Do not skip, delete or weaken tests. If a test must change for the task, tell the user why: only they can accept that.';
    return { toAgent: `Hive checked your changes, and they do not hold.\n${verdict.text}\n${advice}` };
  }
  if (verdict.maxBlocks === 0 && !isNew) return { toUser: 'Hive: the changes still do not hold.' };
  verdict.maxBlocks = 0;
  const advice = `If that is as you want it, start your next message with "${ACCEPT}".`;
  return { toUser: `Hive: the agent has stopped, but its changes do not hold.\n${verdict.text}\n${advice}` };
}

async function decide(stop: Stop, limits: Limits): Promise<Answer> {
  const { tree, state } = stop;
  const known = state.verdicts.find((verdict) => verdict.tree === tree);
  const fresh = known || state.paused || tree === state.base.tree ? undefined : await check(stop, limits);
  const verdict = known ?? fresh;
  if (verdict?.outcome === 'rejected') return answerRejection(stop, verdict, !known);
  const { owesTests } = state;
  if (fresh?.outcome === 'gaps' && !owesTests && fresh.maxBlocks > 0) {
    Object.assign(state, { idleAt: undefined, owesTests: true });
    return { toAgent: `Hive checked your changes. ${GAPS}.\n${fresh.text}\n${CLOSE_GAPS}` };
  }
  Object.assign(state, { idleAt: tree, blocks: 0, gaveUp: false, owesTests: false });
  if (verdict?.outcome === 'gaps' && (fresh || owesTests))
    return { toUser: `Hive: the agent has stopped. ${GAPS}.\n${verdict.text}` };
  if (!fresh || fresh.text === state.told) return {};
  const isPassed = fresh.outcome === 'passed';
  state.told = isPassed ? undefined : fresh.text;
  return { toUser: `${isPassed ? 'Hive checked the changes.' : 'Hive did not check the changes.'} ${fresh.text}` };
}

/** Decides whether the agent may stop with `tree`, and saves what the next stop must know. */
export async function answerStop(stop: Stop, limits: Limits): Promise<Answer> {
  const answer = await decide(stop, limits);
  stop.save(stop.state);
  return answer;
}
