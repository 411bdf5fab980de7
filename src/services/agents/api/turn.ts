import {
  type FinishReason,
  type LanguageModel,
  type ModelMessage,
  streamText,
  type TextStreamPart,
  type ToolSet,
  type TypedToolCall,
} from 'ai';
import * as z from 'zod';
import { failed, type Passed, passed } from '../../../core/outcome.ts';
import type { Usage } from '../../../core/schemas/usage.ts';
import { type AgentCall, MAX_REPLY_CHARACTERS } from '../agent.ts';
import { OUTPUT_LIMIT } from '../programs/turn.ts';
import { noAnswer, providerFailure, type RequestFailure } from './failure.ts';

// The SDK would print its warnings over Hive's own output. They go to the step's log instead.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

interface Question {
  model: LanguageModel;
  system: string;
  tools: ToolSet;
  messages: ModelMessage[];
}

interface Answer {
  text: string;
  toolCalls: TypedToolCall<ToolSet>[];
  /** The answer as the provider wants it sent back, with its reasoning and signatures. */
  messages: ModelMessage[];
}

type Part = TextStreamPart<ToolSet>;
type Finish = Extract<Part, { type: 'finish-step' }>;

const pricedUsage = z.object({ cost: z.number().nonnegative() });

function usageOf({ usage: { inputTokens, outputTokens, raw }, response }: Finish): Usage {
  return { inputTokens, outputTokens, cost: pricedUsage.safeParse(raw).data?.cost, model: response.modelId };
}

function logged(part: Part): string {
  if (part.type === 'text-delta' || part.type === 'reasoning-delta') return part.text;
  if (part.type === 'tool-input-start') return `[${part.toolName}] `;
  if (part.type === 'tool-input-delta') return part.delta;
  if (part.type === 'start-step') return part.warnings.map((one) => `Warning: ${JSON.stringify(one)}\n`).join('');
  return part.type.endsWith('-end') ? '\n' : '';
}

function unfinished(reason: FinishReason, raw: string | undefined): RequestFailure {
  if (reason === 'length') return OUTPUT_LIMIT;
  if (reason === 'content-filter')
    return failed('provider', `The provider's content filter stopped the reply (${raw}).`);
  return noAnswer(raw ? `The model stopped early (${raw}).` : 'The stream ended before the reply did.');
}

/** One request to the model. It passes only if the provider says that the answer is whole. */
export async function takeTurn(
  question: Question,
  call: AgentCall,
  onUsage: (usage: Usage) => void,
): Promise<Passed<Answer> | RequestFailure> {
  call.activity('Thinking');
  const done = new AbortController();
  const errors: unknown[] = [];
  try {
    const stream = streamText({
      ...question,
      maxRetries: 0,
      abortSignal: AbortSignal.any([call.signal, done.signal]),
      onError: ({ error }) => void errors.push(error),
    });
    let characters = 0;
    for await (const part of stream.fullStream) {
      const text = logged(part);
      if (text) call.log(text);
      if (part.type === 'finish-step') onUsage(usageOf(part));
      characters += text.length;
      if (characters > MAX_REPLY_CHARACTERS) {
        return failed('bad_reply', `The reply is longer than the limit of ${MAX_REPLY_CHARACTERS} characters.`);
      }
    }
    if (errors.length > 0) return providerFailure(errors[0]);
    const reason = await stream.finishReason;
    if (reason !== 'stop' && reason !== 'tool-calls') return unfinished(reason, await stream.rawFinishReason);
    const toolCalls = await stream.toolCalls;
    if (reason === 'tool-calls' && toolCalls.length === 0) return unfinished(reason, 'its tool call never came');
    const messages = (await stream.response).messages.filter(({ role }) => role === 'assistant');
    return passed({ text: await stream.text, toolCalls, messages });
  } catch (error) {
    return providerFailure(errors[0] ?? error);
  } finally {
    done.abort();
  }
}
