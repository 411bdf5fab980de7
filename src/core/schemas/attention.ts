import * as z from 'zod';
import { ATTENTION_KINDS } from '../attention.ts';
import { findingShape } from './finding.ts';

const attention = z.object({ kind: z.enum(ATTENTION_KINDS), ...findingShape });

/** One thing that a person should know before taking a change. */
export interface Attention extends z.infer<typeof attention> {}
export const attentionSchema: z.ZodType<Attention[]> = z
  .array(attention)
  .describe('What a person should know before taking the change, the weightiest first');
