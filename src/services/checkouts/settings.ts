import * as z from 'zod';

const command = z.string().trim().min(1);

export const checkSettings = z.union([
  command,
  z.strictObject({
    run: command.describe('The command'),
    report: z.string().min(1).optional().describe('The JUnit XML or TAP file that the command writes; a glob is fine'),
    paths: z
      .array(z.string().min(1))
      .min(1)
      .optional()
      .describe('Globs; the check runs only when one of these files changes'),
    reruns: z.int().min(0).max(10).optional().describe('How often to run it again where tests fail'),
  }),
]);

export type CheckSettings = z.infer<typeof checkSettings>;

/** The keys of hive.yaml that decide how a checkout is prepared and judged. */
export interface ProofSettings {
  /** Detected from the lockfile if absent. */
  setup?: string;
  /** Globs of the files that `setup` reads, where Hive's own guess does not fit. */
  setupInputs?: string[];
  copy: string[];
  /** Detected from the base, or for a new project from the candidate, if absent. */
  checks?: Record<string, CheckSettings>;
  knownFailures: string[];
  /** Globs of further files that count as tests or test configuration. With `!` first, of files that do not. */
  testFiles: string[];
}
