import type { Confine } from '../../base/process/sandbox.ts';
import type { Failed, Passed } from '../../core/outcome.ts';
import type { Usage } from '../../core/schemas/usage.ts';

export const MAX_REPLY_CHARACTERS = 2_000_000;

/** The default of `limits.patience`. */
export const DEFAULT_PATIENCE_MS = 120_000;

export interface AgentCall {
  role: string;
  prompt: string;
  /** Pictures that the user attached. The prompt names them too, for an agent that can only open files. */
  images?: { path: string; mediaType: string }[];
  /** The checkout to work in. */
  cwd: string;
  /** With `read`, the agent must not be able to change files. */
  access: 'read' | 'write';
  /** The `HIVE_*` variables, to add to the environment of whatever the agent starts. */
  env: Record<string, string>;
  /** The variables that hold the keys of the project's `api` agents. */
  keyVariables?: string[];
  /** An empty folder outside the checkout, removed after the call. */
  scratch: string;
  /** The `conversation` of this agent's last reply in this run. If it is gone, start afresh: the prompt is complete. */
  conversation?: string;
  /** Takes the place of the prompt if that conversation is continued. It holds only what is new. */
  sequel?: string;
  /** The user's own checkout, and the commit that the work started from. The project's rules come from these. */
  project?: { root: string; base: string };
  /** The JSON Schema of the object that must end the reply, for an agent that can enforce one. */
  replySchema?: Record<string, unknown>;
  /** How long to keep retrying a provider's errors in a row. */
  patienceMs?: number;
  /** Fires on a timeout or a cancellation. Stop everything and settle; the result is then ignored. */
  signal: AbortSignal;
  /** Present with `sandbox` on. Commands that a model or a script chooses go through it. */
  confine?: Confine;
  /** Adds to the step's log, and shows that the agent is not idle. */
  log(text: string): void;
  /** Says in a few words what the agent is doing now. */
  activity(text: string): void;
  /** Tells the user something that is no failure. A run shows the same text only once. */
  notice?(text: string): void;
  /** Reports the totals of this call so far, also where it goes on to fail. */
  usage(usage: Usage): void;
}

/** A tool that the agent was not allowed to use. */
export interface Refusal {
  /** The tool and its subject, such as "Bash curl --version". */
  tool: string;
  /** Why, and what the user can do about it. */
  advice?: string;
}

export interface AgentReply {
  /** The final message. It may be empty: the phase decides what that means. */
  text: string;
  /** Whatever the agent needs to continue this conversation in a revision. */
  conversation?: string;
  /** The phase decides whether these are a failure or a notice. */
  refusals?: Refusal[];
}

export interface AgentFailure extends Failed {
  /** With `rate_limit`, the conversation to continue after the wait. */
  conversation?: string;
}

export type AgentResult = Passed<AgentReply> | AgentFailure;

export interface Agent {
  call(call: AgentCall): Promise<AgentResult>;
  /** Set for an agent that prints nothing until it is done, so that the idle timeout cannot apply. */
  silent?: true;
}
