import type { Confine } from '../../base/process/sandbox.ts';
import type { Failed, Passed } from '../../core/outcome.ts';
import type { Usage } from '../../core/schemas/usage.ts';

export const MAX_REPLY_CHARACTERS = 2_000_000;

export interface AgentCall {
  role: string;
  prompt: string;
  /** The checkout to work in. */
  cwd: string;
  /** With `read`, the agent must not be able to change files. */
  access: 'read' | 'write';
  /** The `HIVE_*` variables, to add to the environment of whatever the agent starts. */
  env: Record<string, string>;
  /** An empty folder outside the checkout, removed after the call. */
  scratch: string;
  /** The `conversation` of this agent's last reply in this run. If it is gone, start afresh: the prompt is complete. */
  conversation?: string;
  /** Fires on a timeout or a cancellation. Stop everything and settle; the result is then ignored. */
  signal: AbortSignal;
  /** Present with `sandbox` on. Commands that a model or a script chooses go through it. */
  confine?: Confine;
  /** Adds to the step's log, and shows that the agent is not idle. */
  log(text: string): void;
  /** Says in a few words what the agent is doing now. */
  activity(text: string): void;
  /** Reports the totals of this call so far, also where it goes on to fail. */
  usage(usage: Usage): void;
}

export interface AgentReply {
  /** The final message. It may be empty: the phase decides what that means. */
  text: string;
  /** Whatever the agent needs to continue this conversation in a revision. */
  conversation?: string;
}

export type AgentResult = Passed<AgentReply> | Failed;

export interface Agent {
  call(call: AgentCall): Promise<AgentResult>;
  /** Set for an agent that prints nothing until it is done, so that the idle timeout cannot apply. */
  silent?: true;
}
