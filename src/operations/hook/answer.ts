import type { HookAgent } from './programs.ts';

/** A message of the user's that starts with these words moves the base. */
export const ACCEPT = 'hive accept';

export interface Answer {
  /** Blocks the stop. */
  toAgent?: string;
  toUser?: string;
  /** All is well, so `toUser` may be dropped where the program cannot show it. */
  isRoutine?: boolean;
}

export function joinAnswers(answers: Answer[]): Answer {
  const all = (key: 'toAgent' | 'toUser'): string | undefined =>
    answers.flatMap((answer) => answer[key] || []).join('\n\n') || undefined;
  const isRoutine = answers.every(({ toUser, isRoutine }) => !toUser || isRoutine);
  return { toAgent: all('toAgent'), toUser: all('toUser'), isRoutine };
}

/** What the program reads on the hook's stdout. */
export function outputOf(sender: HookAgent, { toAgent: reason, toUser: systemMessage }: Answer): object | undefined {
  if (sender === 'cursor') return reason ? { followup_message: reason } : undefined;
  // Copilot CLI and VS Code run each other's hooks, and each reads other keys.
  const isCopilot = sender === 'copilot' || sender === 'vscode';
  if (!reason) {
    if (!systemMessage) return undefined;
    return isCopilot ? { systemMessage, type: 'progress', message: systemMessage } : { systemMessage };
  }
  const block = { decision: sender === 'gemini' ? 'deny' : 'block', reason };
  return { ...block, systemMessage, ...(isCopilot && { hookSpecificOutput: { hookEventName: 'Stop', ...block } }) };
}
