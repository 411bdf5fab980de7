import { EnvironmentError } from '../../core/errors.ts';

export class ForgeError extends EnvironmentError {
  /** Undefined if the forge did not answer. */
  status: number | undefined;
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ForgeError {
  return error instanceof ForgeError && statuses.some((status) => status === error.status);
}

export function isGone(error: unknown): boolean {
  return hasStatus(error, 404, 410);
}

/** GitHub also answers a rate limit with 403, and that says nothing about the token. */
export function isForbidden(error: unknown): boolean {
  return hasStatus(error, 403) && !/rate limit/i.test(error.message);
}

/** For `catch`: gives `value` where the forge has no such thing. */
export function ifGone<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (isGone(error)) return value;
    throw error;
  };
}

/** Collects failures of the forge and of git, so that one does not stop the work that does not depend on it. */
export class Failures {
  readonly #messages = new Set<string>();

  /** Gives undefined if the work failed. */
  async attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof EnvironmentError)) throw error;
      this.#messages.add(error.message);
      return undefined;
    }
  }

  get messages(): string[] {
    return [...this.#messages];
  }
}
