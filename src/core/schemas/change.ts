import * as z from 'zod';
import { attentionSchema } from './attention.ts';

const changedFile = z.object({
  path: z.string(),
  status: z.enum(['added', 'deleted', 'modified', 'renamed']),
  from: z.string().optional().describe('Its name before a rename'),
  oldMode: z.string().nullable().describe("Git's, such as 100755; null where the file does not exist"),
  newMode: z.string().nullable(),
  binary: z.boolean(),
  additions: z.number(),
  deletions: z.number(),
});
export interface ChangedFile extends z.infer<typeof changedFile> {}
export const changedFileSchema: z.ZodType<ChangedFile> = changedFile;

const incomingCommit = z.object({
  commit: z.string(),
  subject: z.string(),
  run: z.string().nullable().describe('Null for a commit that Hive did not make'),
  proved: z.array(z.string()).describe('Sentences on what Hive saw of it'),
  attention: attentionSchema,
  notChecked: z.array(z.string()),
});

/** A commit that the current branch lacks, with its brief. */
export interface IncomingCommit extends z.infer<typeof incomingCommit> {}

const incoming = z.object({
  onto: z.string().nullable().describe('The current branch'),
  commit: z.string(),
  commits: z.array<z.ZodType<IncomingCommit>>(incomingCommit).describe('Oldest first, without merges'),
  files: z.array(changedFileSchema),
});
/** All that applying a run or a branch would bring. */
export interface Incoming extends z.infer<typeof incoming> {}
export const incomingSchema: z.ZodType<Incoming> = incoming;
