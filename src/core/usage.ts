/** What one call to an agent used. A missing figure is unknown, which is not zero. */
export interface Usage {
  /** All tokens read, cached ones included. */
  inputTokens?: number;
  outputTokens?: number;
  /** US dollars. */
  cost?: number;
  model?: string;
}
