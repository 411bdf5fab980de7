export interface HookEvent {
  name: string;
  session: string;
  cwd: string;
  /** The user's message, in the event that announces one. */
  prompt: string;
  wasSentBack: boolean;
}

/** This uses no schema, because loading zod would add a fifth to every stop that has nothing to check. */
export function parseEvent(input: string): HookEvent {
  const event: Record<string, unknown> = Object(JSON.parse(input.trim()));
  function required(key: string): string {
    const value = event[key];
    if (typeof value !== 'string') throw new Error(`The event lacks "${key}".`);
    return value;
  }
  return {
    name: required('hook_event_name'),
    session: required('session_id'),
    cwd: required('cwd'),
    prompt: typeof event.prompt === 'string' ? event.prompt : '',
    wasSentBack: event.stop_hook_active === true,
  };
}
