import type { Agent } from './agent.ts';
import type { AgentSettings } from './settings.ts';

/** Loads an adapter only when it is needed, since some bring large libraries. */
export async function createAgent(settings: AgentSettings): Promise<Agent> {
  switch (settings.type) {
    case 'command':
      return (await import('./command.ts')).commandAgent(settings);
    case 'claude':
      return (await import('./programs/claude.ts')).claudeAgent(settings);
    case 'codex':
      return (await import('./programs/codex.ts')).codexAgent(settings);
    case 'gemini':
      return (await import('./programs/gemini.ts')).geminiAgent(settings);
    case 'opencode':
      return (await import('./programs/opencode.ts')).opencodeAgent(settings);
    case 'hermes':
      return (await import('./programs/hermes.ts')).hermesAgent(settings);
    case 'openclaw':
      return (await import('./programs/openclaw.ts')).openclawAgent(settings);
    case 'api':
      return (await import('./api/agent.ts')).apiAgent(settings);
    case 'acp':
      return (await import('./acp/agent.ts')).acpAgent(settings);
  }
}
