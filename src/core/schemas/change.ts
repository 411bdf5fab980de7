import * as z from 'zod';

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

const incoming = z.object({
  onto: z.string().nullable().describe('The current branch'),
  commit: z.string(),
  commits: z
    .array(z.object({ commit: z.string(), subject: z.string(), run: z.string().nullable() }))
    .describe('Oldest first, without merges. `run` is null for a commit that Hive did not make'),
  files: z.array(changedFileSchema),
});
/** All that applying a run or a branch would bring. */
export interface Incoming extends z.infer<typeof incoming> {}
export const incomingSchema: z.ZodType<Incoming> = incoming;
