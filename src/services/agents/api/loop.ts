import type { LanguageModel } from 'ai';
import { type Failed, failed, type Passed, passed } from '../../../core/outcome.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import { addUsage } from '../add-usage.ts';
import type { AgentCall } from '../agent.ts';
import type { History } from './history.ts';
import type { Retrier } from './retry.ts';
import { declareTools, useTools } from './toolbox.ts';
import { takeTurn } from './turn.ts';

const MAX_TURNS = 200;
const MAX_REPEATS = 5;

interface Session {
  model: LanguageModel;
  history: History;
  retrier: Retrier;
  keyVariable: string | undefined;
}

/** Asks the model and runs the tools that it calls, until it answers without calling any. */
export async function runTurns(session: Session, call: AgentCall): Promise<Passed<string> | Failed> {
  const { model, history, retrier, keyVariable } = session;
  const tools = declareTools(call.access);
  let total: Usage = {};
  function onUsage(usage: Usage): void {
    total = addUsage(total, usage);
    history.calibrate(usage.inputTokens);
    call.usage(total);
  }

  let last = { trace: '', repeats: 0 };
  for (let turns = 0; turns < MAX_TURNS; turns++) {
    const question = { model, system: history.transcript.system, tools, messages: history.messages() };
    const turn = await retrier.send(() => takeTurn(question, call, onUsage));
    if (turn.outcome === 'failed') return turn;
    const { text, toolCalls, messages } = turn.value;
    if (toolCalls.length === 0) {
      // Providers refuse a conversation that holds an empty message.
      if (text.trim()) history.add(text, messages, []);
      return passed(text);
    }

    const uses = await useTools(toolCalls, { call, limit: history.outputLimit(toolCalls.length), keyVariable });
    history.add(text, messages, uses);

    const trace = JSON.stringify([toolCalls.map(({ input }) => input), uses.map(({ result }) => result.output)]);
    last = { trace, repeats: trace === last.trace ? last.repeats + 1 : 1 };
    if (last.repeats === MAX_REPEATS) {
      return failed('bad_reply', `The model did the same ${MAX_REPEATS} times in a row: ${uses[0]?.label}`);
    }
  }
  return failed('timeout', `The model had not finished after ${MAX_TURNS} turns.`);
}
