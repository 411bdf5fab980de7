import { homedir } from 'node:os';
import { join } from 'node:path';

export const HOOK_AGENTS = ['claude', 'codex', 'gemini', 'copilot', 'vscode', 'cursor', 'factory', 'opencode'] as const;
export type HookAgent = (typeof HOOK_AGENTS)[number];
export const HOOK_PROGRAMS = [...HOOK_AGENTS, 'git'] as const;
export type HookProgram = (typeof HOOK_PROGRAMS)[number];

/** How long the hook may check before it gives up, unless the user chooses otherwise. */
export const DEFAULT_HOOK_SECONDS = 300;

/** How a JSON file lists hooks. */
export interface Layout {
  /** For the start, the user's messages and the stop. */
  events: string[];
  /** The file has a `version`, and lists handlers without a group around them. */
  isFlat?: true;
  /** A handler's keys beside `type` and `command`. */
  limits(seconds: number): Record<string, number | null>;
}

interface Protocol {
  /** The agent is installed if one of these is on the PATH. */
  commands: string[];
  /** Without one, the file is a plugin of Hive's own. */
  layout?: Layout;
  projectFile: string;
  /** Its folder of the user's settings, which also shows that it is installed. */
  home(): string;
  userFile: string;
  /** What the user must do before the program runs a new hook. */
  activation: string;
}

const events = ['SessionStart', 'UserPromptSubmit', 'Stop'];
const GROUPED: Layout = { events, limits: (timeout) => ({ timeout }) };
const FLAT: Layout = { ...GROUPED, isFlat: true };
const inHome =
  (folder: string, variable = '') =>
  (): string =>
    process.env[variable] || join(homedir(), folder);

export const PROTOCOLS: Record<HookAgent, Protocol> = {
  claude: {
    commands: ['claude'],
    layout: GROUPED,
    projectFile: '.claude/settings.local.json',
    home: inHome('.claude', 'CLAUDE_CONFIG_DIR'),
    userFile: 'settings.json',
    activation: 'Start a new conversation in Claude Code.',
  },
  codex: {
    commands: ['codex'],
    layout: GROUPED,
    projectFile: '.codex/hooks.json',
    home: inHome('.codex', 'CODEX_HOME'),
    userFile: 'hooks.json',
    activation:
      'Codex skips a hook until you trust it: start Codex in a trusted project, type /hooks and trust the three new ones.',
  },
  gemini: {
    commands: ['gemini'],
    layout: {
      events: ['SessionStart', 'BeforeAgent', 'AfterAgent'],
      limits: (seconds) => ({ timeout: seconds * 1000 }),
    },
    projectFile: '.gemini/settings.json',
    home: () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini'),
    userFile: 'settings.json',
    activation: 'Start Gemini CLI again, in a folder that it trusts.',
  },
  copilot: {
    commands: ['copilot'],
    layout: FLAT,
    projectFile: '.github/hooks/hive-copilot.json',
    home: inHome('.copilot', 'COPILOT_HOME'),
    userFile: 'hooks/hive-copilot.json',
    activation: 'Start Copilot CLI again, in a folder that it trusts.',
  },
  vscode: {
    commands: ['code', 'code-insiders'],
    layout: FLAT,
    projectFile: '.github/hooks/hive-vscode.json',
    home: inHome('.vscode'),
    userFile: '../.copilot/hooks/hive-vscode.json',
    activation: 'Start a new chat in VS Code.',
  },
  cursor: {
    commands: ['cursor', 'cursor-agent'],
    layout: {
      events: ['sessionStart', 'beforeSubmitPrompt', 'stop'],
      isFlat: true,
      // By default Cursor sends an agent back five times in a whole conversation. Hive keeps its own count.
      limits: (timeout) => ({ timeout, loop_limit: null }),
    },
    projectFile: '.cursor/hooks.json',
    home: inHome('.cursor'),
    userFile: 'hooks.json',
    activation: 'Start a new chat in Cursor, in a workspace that it trusts.',
  },
  factory: {
    commands: ['droid'],
    layout: GROUPED,
    projectFile: '.factory/settings.json',
    home: inHome('.factory'),
    userFile: 'settings.json',
    activation:
      'Start Droid again. If there is a hooks.json beside that file, Droid reads only that: move the hooks there.',
  },
  opencode: {
    commands: ['opencode'],
    projectFile: '.opencode/plugins/hive.js',
    home: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
    userFile: 'plugins/hive.js',
    activation: 'Start OpenCode again.',
  },
};
