// What Hive and the browser's process say to each other. That process also runs the project's own scripts.

import * as z from 'zod';

export interface Target {
  path: string;
  /** The file of a Playwright script. */
  script?: string;
  withPictures?: boolean;
  withLinks?: boolean;
}

export interface VisitRequest {
  origin: string;
  signIn?: string;
  targets: Target[];
}

const picture = z
  .string()
  .regex(/^[\da-f]+\.png$/)
  .nullable();

const visit = z.object({
  status: z.number().nullable(),
  /** What keeps the page from working: no answer, an uncaught error, a script that is missing, or steps that fail. */
  faults: z.array(z.string()),
  /** Other requests that failed. */
  failedRequests: z.array(z.string()),
  /** Why something else was seen in the page's place. */
  obstacle: z.string().optional(),
  /** The paths within the application that it links to, if they were asked for. */
  links: z.array(z.string()).optional(),
  /** A digest of the page's visible text. */
  text: z.string(),
  desktop: picture,
  phone: picture,
  /** When it ended. */
  at: z.number(),
});
export interface Visit extends z.infer<typeof visit> {}

export const answerSchemas = { visit: z.array(visit), compare: picture };

export interface Requests {
  visit: VisitRequest;
  /** Two pictures. The answer is that of their difference, or null if they look the same. */
  compare: [before: string, after: string];
}

export type Answers = { [Name in keyof Requests]: z.infer<(typeof answerSchemas)[Name]> };

/** Tells an answer from what a script prints. */
export const ANSWER_MARK = 'hive-answer ';
export const replySchema = z.object({ id: z.number(), answer: z.unknown().optional(), error: z.string().optional() });
