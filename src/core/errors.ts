/** Bad usage or configuration: exit 2, with a message and no stack trace. */
export class UsageError extends Error {
  /** The message without the advice that is of use only in a terminal. */
  readonly reason: string;

  /** `inTerminal` names commands or flags. The API and the dashboard leave it out. */
  constructor(reason: string, { inTerminal, ...options }: ErrorOptions & { inTerminal?: string } = {}) {
    // The last of several lines may be a command to copy.
    super(inTerminal ? [reason, inTerminal].join(reason.includes('\n') ? '\n' : ' ') : reason, options);
    this.reason = reason.trim();
  }
}

/** The machine or the repository is not fit for the work, through no fault of an agent. */
export class EnvironmentError extends Error {}

/** `setup` failed on one commit, which may be that commit's fault. */
export class SetupError extends EnvironmentError {}

/** A branch cannot be moved now, because the user is rebasing, merging or bisecting it. */
export class BusyBranchError extends EnvironmentError {}

/** A run was told to stop, and Hive has not seen it do so. */
export class StillRunningError extends EnvironmentError {}

export class TimeoutError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
