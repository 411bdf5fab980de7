// The programs' events in Hive's terms. No schema is used, because loading zod would add a fifth to every idle stop.

import { digest } from '../../base/text/digest.ts';
import type { HookAgent } from './programs.ts';

const KINDS: Record<string, HookEvent['kind']> = {
  SessionStart: 'start',
  sessionStart: 'start',
  UserPromptSubmit: 'prompt',
  BeforeAgent: 'prompt',
  beforeSubmitPrompt: 'prompt',
  Stop: 'stop',
  AfterAgent: 'stop',
  stop: 'stop',
};

export interface HookEvent {
  /** The program that sent it, or one that speaks alike. */
  sender: HookAgent;
  kind?: 'start' | 'prompt' | 'stop';
  session: string;
  /** Where the agent's shell is, or the editor's open folders. */
  folders: string[];
  /** The same for two hooks that get the same event. */
  id: string;
  /** The conversation replaces one that the user has cleared. */
  isCleared: boolean;
  prompt: string;
  /** The program says that some hook has blocked a stop in this turn. */
  wasSentBack: boolean;
  /** The user broke the turn off, or it ended in an error. */
  isAborted: boolean;
  /** What goes on after this stop: other agents, or only commands. */
  background?: 'agents' | 'commands';
  /** The prompts that the agent has scheduled for itself. */
  scheduled: string[];
  transcript?: string;
  lastMessage?: string;
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

function listOf(value: unknown, key?: string): string[] {
  return Array.isArray(value) ? value.flatMap((item) => text(key ? item?.[key] : item) ?? []) : [];
}

/** Cursor, Copilot CLI and VS Code also run the hooks in Claude Code's settings. */
function senderOf(program: HookAgent, event: Record<string, unknown>): HookAgent {
  if (program !== 'claude') return program;
  if (event.cursor_version) return 'cursor';
  return event.timestamp ? 'copilot' : program;
}

function backgroundOf(tasks: string[]): HookEvent['background'] {
  if (tasks.some((type) => /agent|teammate|workflow/.test(type))) return 'agents';
  return tasks.length > 0 ? 'commands' : undefined;
}

export function parseEvent(program: HookAgent, input: string): HookEvent {
  const event: Record<string, unknown> = Object(JSON.parse(input.trim()));
  const name = text(event.hook_event_name ?? event.hookEventName);
  const session = text(event.conversation_id ?? event.session_id ?? event.sessionId);
  if (!name || !session) throw new Error('The event lacks "hook_event_name" or "session_id".');
  const folders = [...listOf(event.workspace_roots), text(event.cwd) ?? []].flat();
  return {
    sender: senderOf(program, event),
    kind: KINDS[name],
    session,
    folders: folders.length > 0 ? folders : [process.cwd()],
    id: digest([event.timestamp, event.generation_id, event.loop_count]),
    isCleared: event.source === 'clear',
    prompt: text(event.prompt) ?? '',
    wasSentBack: event.stop_hook_active === true,
    isAborted: event.status === 'aborted' || event.status === 'error',
    background: backgroundOf(listOf(event.background_tasks, 'type')),
    scheduled: listOf(event.session_crons, 'prompt'),
    transcript: text(event.transcript_path),
    lastMessage: text(event.last_assistant_message),
  };
}
