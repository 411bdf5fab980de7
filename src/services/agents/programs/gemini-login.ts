import { homedir } from 'node:os';
import { join } from 'node:path';
import { readLines } from './lines.ts';

/** How Gemini CLI will sign in, as far as the user's settings and the environment tell. */
export function geminiLogin(env: NodeJS.ProcessEnv): string | undefined {
  const settings = readLines(join(env.GEMINI_CLI_HOME ?? env.HOME ?? homedir(), '.gemini', 'settings.json'));
  const selected = /^(?!\s*\/\/).*"selectedType"\s*:\s*"([^"]+)"/m.exec(settings.join('\n'))?.[1];
  if (selected) return selected;
  if (env.GOOGLE_GENAI_USE_GCA) return 'oauth-personal';
  if (env.GEMINI_API_KEY) return 'gemini-api-key';
  return env.GOOGLE_GENAI_USE_VERTEXAI === 'true' ? 'vertex-ai' : undefined;
}
