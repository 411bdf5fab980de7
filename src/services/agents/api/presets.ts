import { UsageError } from '../../../core/errors.ts';
import type { ApiSettings } from './settings.ts';

interface Preset {
  baseUrl: string;
  /** Absent where the provider needs no key. */
  keyVariable?: string;
  /** What `hive setup` suggests. */
  model: string;
}

export const PRESETS: Record<NonNullable<ApiSettings['provider']>, Preset> = {
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY', model: 'gpt-5.2' },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariable: 'ANTHROPIC_API_KEY', model: 'claude-sonnet-5-5' },
  gemini: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariable: 'GEMINI_API_KEY',
    model: 'gemini-pro-latest',
  },
  deepseek: { baseUrl: 'https://api.deepseek.com/v1', keyVariable: 'DEEPSEEK_API_KEY', model: 'deepseek-v4-pro' },
  openrouter: { baseUrl: 'https://openrouter.ai/api/v1', keyVariable: 'OPENROUTER_API_KEY', model: 'openrouter/auto' },
  mimo: { baseUrl: 'https://api.xiaomimimo.com/v1', keyVariable: 'MIMO_API_KEY', model: 'mimo-v2.6-pro' },
  ollama: { baseUrl: 'http://127.0.0.1:11434/v1', model: 'qwen3-coder' },
};

export function keyVariableOf({ apiKeyEnv, provider }: ApiSettings): string | undefined {
  return apiKeyEnv ?? (provider && PRESETS[provider].keyVariable);
}

export function baseUrlOf({ baseUrl, provider }: ApiSettings): string {
  const url = baseUrl ?? (provider && PRESETS[provider].baseUrl);
  if (!url) throw new UsageError('An agent of type api needs a provider or a baseUrl.');
  return url;
}

/** Those that speak OpenAI's chat protocol, as a `baseUrl` alone must, and have rules of their own. */
const RECOGNISED = ['openai', 'openrouter', 'ollama'] as const;

/** The provider whose rules apply. A `baseUrl` alone may well be a preset's own address. */
export function providerOf(settings: ApiSettings): ApiSettings['provider'] {
  const address = baseUrlOf(settings).replace('//localhost:', '//127.0.0.1:').replace(/\/$/, '');
  return settings.provider ?? RECOGNISED.find((name) => PRESETS[name].baseUrl === address);
}
