/** A job of a CI system, as far as it can be done on another machine. */
export interface CiJob {
  /** With its file, for a person. */
  name: string;
  isForPullRequests?: boolean;
  steps: CiStep[];
  variables: Record<string, string>;
  /** The container images that run beside it. */
  images: string[];
}

export interface CiStep {
  run: string;
  /** It runs only under a condition, such as on a tag or on Windows. */
  isConditional?: boolean;
}
