import * as z from 'zod';
import { httpFetch } from '../../../base/http/fetch.ts';
import { type Passed, passed } from '../../../core/outcome.ts';
import type { AgentCall } from '../agent.ts';
import { httpFailure, providerFailure, type RequestFailure } from './failure.ts';
import { baseUrlOf, providerOf } from './presets.ts';
import type { ApiSettings } from './settings.ts';

const DEFAULT_TOKENS = 128_000;
/** For versions of Ollama that do not say. */
const OLLAMA_DEFAULT_TOKENS = 4096;
const COMFORTABLE_TOKENS = 32_000;

export interface ContextWindow {
  tokens: number;
  /** How a user gets a larger one. */
  advice: string;
}

const loadedModels = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })),
});

function withTag(model: string): string {
  return (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase();
}

function configuredWindow({ contextWindow = DEFAULT_TOKENS }: ApiSettings): ContextWindow {
  return { tokens: contextWindow, advice: 'If the model takes more, set contextWindow.' };
}

/** Ollama picks the size when it loads a model, and cuts a longer prompt without an error. */
async function askOllama(
  settings: ApiSettings,
  key: string | undefined,
  call: AgentCall,
): Promise<Passed<ContextWindow> | RequestFailure> {
  const { model, contextWindow } = settings;
  const api = `${baseUrlOf(settings).replace(/(\/v1)?\/?$/, '')}/api`;
  const request = { signal: call.signal, headers: key ? { authorization: `Bearer ${key}` } : undefined };
  call.activity(`Loading ${model}`);
  // A request without a prompt only loads the model.
  const load = await httpFetch(`${api}/generate`, { ...request, method: 'POST', body: JSON.stringify({ model }) });
  const said = await load.text();
  if (load.status >= 500) return httpFailure(load.status, said);

  const list = await httpFetch(`${api}/ps`, request);
  const { models = [] } = loadedModels.safeParse(await list.json().catch(() => null)).data ?? {};
  const loaded = models.find(({ name }) => withTag(name) === withTag(model));
  // Cloud models are not listed. For a model that does not exist, the first turn gets the server's own error.
  if (!loaded) {
    call.log(`Ollama does not say how large the context window of ${model} is.\n`);
    return passed(configuredWindow(settings));
  }
  const tokens = loaded.context_length || (contextWindow ?? OLLAMA_DEFAULT_TOKENS);
  if (contextWindow && contextWindow < tokens) return passed(configuredWindow(settings));
  const advice = 'For a larger one, start Ollama with OLLAMA_CONTEXT_LENGTH=64000.';
  if (tokens < COMFORTABLE_TOKENS)
    call.notice?.(`Ollama gives ${model} a context window of only ${tokens} tokens. ${advice}`);
  return passed({ tokens, advice });
}

export async function findWindow(
  settings: ApiSettings,
  key: string | undefined,
  call: AgentCall,
): Promise<Passed<ContextWindow> | RequestFailure> {
  if (providerOf(settings) !== 'ollama') return passed(configuredWindow(settings));
  return askOllama(settings, key, call).catch((error: unknown) => {
    const failure = providerFailure(error);
    return { ...failure, message: `Ollama at ${new URL(baseUrlOf(settings)).host}: ${failure.message}` };
  });
}
