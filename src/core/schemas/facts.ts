import * as z from 'zod';
import { behaviourSchema } from './behaviour.ts';
import { evidenceSchema } from './evidence.ts';
import { findingSchema } from './finding.ts';

const texts = z.array(z.string());
export const sha = z.string().regex(/^[0-9a-f]{40,64}$/);

const plan = z.object({
  summary: z.string(),
  steps: texts,
  acceptance: texts,
  text: z.string().optional().describe('The plan as a person wrote it'),
});
export interface Plan extends z.infer<typeof plan> {}
export const planSchema: z.ZodType<Plan> = plan;

const heldTest = z.object({
  /** Names the test as it was given. Its file and its content may be adapted when it joins. */
  id: z.string(),
  file: z.string(),
  content: z.string(),
  /** The role that wrote it. */
  by: z.string(),
  /** The titles of the tests in it that failed. Empty where only an exit code was seen. */
  tests: texts,
  /** Set once it has been put among the work's files. */
  joined: z.literal(true).optional(),
});
/** A reviewer's or an examiner's test that failed on the work. It joins the change, and changing it needs approval. */
export interface HeldTest extends z.infer<typeof heldTest> {}
const heldTestSchema: z.ZodType<HeldTest> = heldTest;

export const workSchema = z.object({
  base: sha,
  commit: sha,
  tree: sha,
  /** What its author offers: a change, an answer, or the claim that nothing needs doing. A draft offers nothing yet. */
  offer: z.enum(['draft', 'change', 'answer', 'unchanged']),
  reply: z.string(),
  author: z.object({ agent: z.string(), conversation: z.string().optional() }).optional(),
  /** The commit's message, where its author gave one. */
  subject: z.string().optional(),
  body: z.string().optional(),
  /** What its author says a person must know or do before shipping it. */
  risks: texts.optional(),
  /** Further pages of the application that its author says it touches. */
  pages: texts.optional(),
  /** Sentences on the tools that its authors were refused. */
  notices: texts.optional(),
  /** The conversation that a usage limit broke off, for that agent to continue after the wait. */
  resumption: z.object({ agent: z.string(), conversation: z.string() }).optional(),
  /** Files that a merge left with conflict markers. */
  conflicts: texts.optional(),
  heldTests: z.array(heldTestSchema).optional(),
});
/** The state of the work. Until something is built, `commit` is `base`. */
export interface Work extends z.infer<typeof workSchema> {}

const review = z.object({
  agent: z.string(),
  score: z.number(),
  summary: z.string().optional(),
  /** The diff was too long for the prompt. */
  sawCutDiff: z.literal(true).optional(),
  findings: z.array(findingSchema),
});
/** A review that passed the work. */
export interface Review extends z.infer<typeof review> {}
export const reviewSchema: z.ZodType<Review> = review;

const dissent = z.object({ agent: z.string(), message: z.string(), findings: z.array(findingSchema) });
/** A member of a panel that did not pass the work, and was outvoted. */
export interface Dissent extends z.infer<typeof dissent> {}
export const dissentSchema: z.ZodType<Dissent> = dissent;

const inspection = z.object({
  /** The reviewer's seat and phase. */
  by: z.string(),
  base: sha,
  commit: sha,
  tree: sha,
  behaviour: z.array(behaviourSchema),
  /** A sentence on why probes that were asked for did not run. */
  notProbed: z.string().optional(),
});
/** The version of the work that one reviewer looked at, and what its probes showed there. */
export interface Inspection extends z.infer<typeof inspection> {}
export const inspectionSchema: z.ZodType<Inspection> = inspection;

const probing = z.object({
  inspection: inspectionSchema,
  rounds: z.number(),
  /** The names of the last round's probes, and how many more it asked for than a round may have. */
  latest: texts,
  leftOut: z.number(),
  /** What the reviewer wrote beside its probes, for an agent that keeps no conversation. */
  notes: z.string(),
  agent: z.string(),
  conversation: z.string().optional(),
});
/** A review that has run probes and has no verdict yet. */
export interface Probing extends z.infer<typeof probing> {}
const probingSchema: z.ZodType<Probing> = probing;

const examTest = z.object({
  path: z.string(),
  content: z.string(),
  /** The sentences of the task that its tests rest on. */
  restsOn: texts.optional(),
});

const milestone = z.object({ title: z.string(), body: z.string() });

const plannedTask = milestone.extend({ id: z.string(), after: texts });
export interface PlannedTask extends z.infer<typeof plannedTask> {}

/** What each action must establish in order to pass. */
export const valueSchemas = {
  plan: z.object({ plan: planSchema }),
  build: z.object({ work: workSchema }),
  examine: z.object({ exam: z.array(examTest) }),
  test: z.object({ evidence: evidenceSchema }),
  review: z.object({
    reviews: z.array(reviewSchema),
    dissent: z.array(dissentSchema).optional(),
    inspections: z.array(inspectionSchema).optional(),
    /** Set instead of a review: the interpreter then calls the reviewer again. */
    probing: probingSchema.optional(),
  }),
  custom: z.object({}) as z.ZodType<Record<never, never>>,
  /** The commit that the target branch moved to. */
  land: z.object({ landed: sha }),
  pm: z.object({ milestone: milestone.nullable() }),
  scout: z.object({ report: z.string() }),
  architect: z.object({ tasks: z.array(plannedTask) }),
  reflect: z.object({ lessons: texts }),
};
export type Action = keyof typeof valueSchemas;
export type Values = { [A in Action]: z.infer<(typeof valueSchemas)[A]> };
