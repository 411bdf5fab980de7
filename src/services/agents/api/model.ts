import type { LanguageModel } from 'ai';
import { httpFetch } from '../../../base/http/fetch.ts';
import { baseUrlOf, providerOf } from './presets.ts';
import type { ApiSettings } from './settings.ts';

export async function loadModel(settings: ApiSettings, apiKey?: string): Promise<LanguageModel> {
  const { model } = settings;
  const provider = providerOf(settings);
  const connection = { baseURL: baseUrlOf(settings), apiKey, fetch: httpFetch };
  if (provider === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return createAnthropic(connection)(model);
  }
  if (provider === 'gemini') {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    return createGoogleGenerativeAI(connection)(model);
  }
  if (provider === 'openai') return (await import('./openai.ts')).openaiModel(connection, model);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  // OpenRouter caches Claude's prompts only when it is asked to.
  const caching = provider === 'openrouter' && /claude/i.test(model) ? { cache_control: { type: 'ephemeral' } } : {};
  return createOpenAICompatible({
    ...connection,
    name: provider ?? 'custom',
    includeUsage: true,
    transformRequestBody: (body) => ({ ...body, ...caching }),
  })(model);
}
