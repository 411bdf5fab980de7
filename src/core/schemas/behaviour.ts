import * as z from 'zod';
import { givenTestSchema } from './finding.ts';

const probe = z.object({
  name: z.string(),
  run: z.string().describe('A shell command'),
  files: z.array(givenTestSchema).optional().describe('Written into the checkout first, and never committed'),
});
/** A command to run on the base and on the candidate. */
export interface Probe extends z.infer<typeof probe> {}

const observed = z.object({
  exit: z.number().nullable().describe('Null if it did not end by itself'),
  output: z.string().describe('Stdout, then stderr. The middle of a long one is cut'),
  limit: z.enum(['time', 'output', 'memory']).optional().describe('The limit at which Hive stopped it'),
});
/** What a probe did on one side. */
export interface Observed extends z.infer<typeof observed> {}
const observedSchema: z.ZodType<Observed> = observed;

const behaviour = probe.extend({
  before: observedSchema,
  after: observedSchema,
  changed: z.boolean().nullable().describe('Null where that is unknown, as when a side differs from itself'),
  doubt: z.enum(['unstable', 'unfinished', 'not_started', 'foreign_code']).optional().describe('Why it is unknown'),
  difference: z.string().describe('The lines of output that differ, marked with - and +, and their neighbours'),
});
/** A probe with its results. */
export interface Behaviour extends z.infer<typeof behaviour> {}
export const behaviourSchema: z.ZodType<Behaviour> = behaviour;
