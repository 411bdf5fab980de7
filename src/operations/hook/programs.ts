import { homedir } from 'node:os';
import { join } from 'node:path';

export const HOOK_PROGRAMS = ['claude', 'codex', 'gemini'] as const;
export type HookProgram = (typeof HOOK_PROGRAMS)[number];

/** How long the hook may check before it gives up, unless the user chooses otherwise. */
export const DEFAULT_HOOK_SECONDS = 300;

/** What differs between the programs. Their settings, events and answers have the same shape otherwise. */
interface Protocol {
  events: { start: string; prompt: string; stop: string };
  /** The `decision` that sends the agent back. */
  block: string;
  timeoutUnitsPerSecond: number;
  projectFile: string;
  userFile(): string;
  /** What the user must do before the program runs a new hook. */
  activation: string;
}

const EVENTS = { start: 'SessionStart', prompt: 'UserPromptSubmit', stop: 'Stop' };

export const PROTOCOLS: Record<HookProgram, Protocol> = {
  claude: {
    events: EVENTS,
    block: 'block',
    timeoutUnitsPerSecond: 1,
    projectFile: '.claude/settings.local.json',
    userFile: () => join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
    activation: 'Start a new conversation in Claude Code.',
  },
  codex: {
    events: EVENTS,
    block: 'block',
    timeoutUnitsPerSecond: 1,
    projectFile: '.codex/hooks.json',
    userFile: () => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'hooks.json'),
    activation:
      'Codex skips a hook until you trust it: start Codex in a trusted project, type /hooks and trust the three new ones.',
  },
  gemini: {
    events: { start: 'SessionStart', prompt: 'BeforeAgent', stop: 'AfterAgent' },
    block: 'deny',
    timeoutUnitsPerSecond: 1000,
    projectFile: '.gemini/settings.json',
    userFile: () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json'),
    activation: 'Start Gemini CLI again, in a folder that it trusts.',
  },
};
