import { failed, passed } from '../../../core/outcome.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import { addUsage } from '../add-usage.ts';
import type { AgentCall, AgentResult } from '../agent.ts';
import { History } from './history.ts';
import { instructionsFor } from './instructions.ts';
import { loadModel } from './model.ts';
import { keyVariableOf } from './presets.ts';
import type { ApiSettings } from './settings.ts';
import { declareTools, useTools } from './toolbox.ts';
import { takeTurn } from './turn.ts';

const DEFAULT_CONTEXT_WINDOW = 128_000;
const MAX_TURNS = 200;
const MAX_REPEATS = 5;

/** Asks the model and runs the tools that it calls, until it answers without calling any. */
export async function work(settings: ApiSettings, key: string | undefined, call: AgentCall): Promise<AgentResult> {
  const window = settings.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  const [model, system] = await Promise.all([loadModel(settings, key), instructionsFor(call, window)]);
  const tools = declareTools(call.access);
  const history = new History(system, call.prompt, window);
  if (!history.promptFits()) {
    return failed('provider', `The prompt does not fit in a context window of ${window} tokens; see contextWindow.`);
  }

  let total: Usage = {};
  function onUsage(usage: Usage): void {
    total = addUsage(total, usage);
    history.calibrate(usage.inputTokens);
    call.usage(total);
  }

  let last = { trace: '', repeats: 0 };
  for (let turns = 0; turns < MAX_TURNS; turns++) {
    call.activity('Thinking');
    const turn = await takeTurn({ model, system, tools, messages: history.messages() }, call, onUsage);
    if (turn.outcome === 'failed') return turn;
    const { text, toolCalls, messages } = turn.value;
    if (toolCalls.length === 0) return passed({ text });

    const limit = history.outputLimit(toolCalls.length);
    const uses = await useTools(toolCalls, { call, limit, keyVariable: keyVariableOf(settings) });
    history.add(text, messages, uses);

    const trace = JSON.stringify([toolCalls.map(({ input }) => input), uses.map(({ result }) => result.output)]);
    last = { trace, repeats: trace === last.trace ? last.repeats + 1 : 1 };
    if (last.repeats === MAX_REPEATS) {
      return failed('bad_reply', `The model did the same ${MAX_REPEATS} times in a row: ${uses[0]?.label}`);
    }
  }
  return failed('timeout', `The model had not finished after ${MAX_TURNS} turns.`);
}
