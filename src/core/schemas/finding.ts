import * as z from 'zod';

const givenTest = z.object({ path: z.string(), content: z.string() });
/** A file of tests that a reviewer or an examiner wrote. */
export interface GivenTest extends z.infer<typeof givenTest> {}
export const givenTestSchema: z.ZodType<GivenTest> = givenTest;

export const findingShape = { message: z.string(), file: z.string().optional(), line: z.number().optional() };
export const FINDING_KINDS = ['regression', 'unmet', 'sibling'] as const;
const finding = z.object({
  ...findingShape,
  kind: z
    .enum(FINDING_KINDS)
    .optional()
    .describe('A sibling is a fault like the one in the task, which did not name it'),
  test: givenTestSchema.optional().describe('The test with which Hive reproduced it'),
  supplementary: z.boolean().optional().describe("A check's raw output, where the other findings give each error"),
});

export interface Finding extends z.infer<typeof finding> {}
/** What is said about a place in the code. */
export type Remark = Pick<Finding, 'message' | 'file' | 'line'>;
export const findingSchema: z.ZodType<Finding> = finding;
