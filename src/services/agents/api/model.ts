import type { LanguageModel } from 'ai';
import { UsageError } from '../../../core/errors.ts';
import { PRESETS } from './presets.ts';
import type { ApiSettings } from './settings.ts';

export async function loadModel({ provider, baseUrl, model }: ApiSettings, apiKey?: string): Promise<LanguageModel> {
  const baseURL = baseUrl ?? (provider && PRESETS[provider].baseUrl);
  if (!baseURL) throw new UsageError('An agent of type api needs a provider or a baseUrl.');
  if (provider === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return createAnthropic({ baseURL, apiKey })(model);
  }
  if (provider === 'gemini') {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    return createGoogleGenerativeAI({ baseURL, apiKey })(model);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ name: provider ?? 'custom', baseURL, apiKey, includeUsage: true })(model);
}
