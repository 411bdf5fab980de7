import { PRESETS } from '../../services/agents/api/presets.ts';
import type { ProgramSettings } from '../../services/agents/settings.ts';

interface Credentials {
  /** The variables that outrank the program's sign-in, the strongest first. */
  variables?: string[];
  /** Arguments with which it exits with 0 if it is signed in. They call no model. */
  status?: string[];
  signIn: string;
}

export const CREDENTIALS: Record<ProgramSettings['type'], Credentials> = {
  claude: {
    variables: [
      'CLAUDE_CODE_USE_BEDROCK',
      'CLAUDE_CODE_USE_VERTEX',
      'CLAUDE_CODE_USE_FOUNDRY',
      'ANTHROPIC_AUTH_TOKEN',
      'ANTHROPIC_API_KEY',
      'CLAUDE_CODE_OAUTH_TOKEN',
    ],
    // A version without this command refuses the option, where it would take the words alone for a prompt.
    status: ['auth', 'status', '--json'],
    signIn: 'claude auth login',
  },
  codex: { variables: ['CODEX_API_KEY'], status: ['login', 'status'], signIn: 'codex login' },
  gemini: { signIn: 'gemini' },
  opencode: { signIn: 'opencode auth login' },
  hermes: { signIn: 'hermes setup' },
  openclaw: { signIn: 'openclaw onboard' },
};

export function billedVariable({ type }: ProgramSettings, env: NodeJS.ProcessEnv): string | undefined {
  const isOff = (name: string): boolean => name.includes('_USE_') && /^(0|false)$/i.test(env[name] ?? '');
  return CREDENTIALS[type].variables?.find((name) => env[name]?.trim() && !isOff(name));
}

/** For a program whose own settings choose among providers: the keys that it could choose from. */
export function keysInReach({ type }: ProgramSettings, env: NodeJS.ProcessEnv): string[] {
  const names =
    type === 'gemini'
      ? ['GEMINI_API_KEY', 'GOOGLE_API_KEY']
      : Object.values(PRESETS).flatMap(({ keyVariable }) => keyVariable ?? []);
  return names.filter((name) => env[name]?.trim());
}
