import { failed } from '../../../core/outcome.ts';
import type { Agent, AgentCall, AgentResult } from '../agent.ts';
import { keyVariableOf } from './presets.ts';
import type { ApiSettings } from './settings.ts';

/** Anything shorter is a placeholder for a local server, and may well occur in ordinary words. */
const SHORTEST_SECRET = 12;

export function apiAgent(settings: ApiSettings): Agent {
  return {
    async call(call: AgentCall): Promise<AgentResult> {
      const variable = keyVariableOf(settings);
      const key = variable && process.env[variable]?.trim();
      if (variable && !key) return failed('auth', `The API key is missing: set ${variable}.`);
      if (key && /[^ -~]/.test(key)) return failed('auth', `${variable} holds characters that no API key has.`);
      // Some providers quote the key that they refuse, and failures are shown and stored.
      const hide = (text: string): string =>
        key && key.length >= SHORTEST_SECRET ? text.replaceAll(key, () => `$${variable}`) : text;
      const { converse } = await import('./converse.ts');
      const result = await converse(settings, key, {
        ...call,
        log: (text) => call.log(hide(text)),
        activity: (text) => call.activity(hide(text)),
      });
      return result.outcome === 'passed' ? result : { ...result, message: hide(result.message) };
    },
  };
}
