import * as z from 'zod';

const picture = z.string().nullable();

const pictures = z.object({
  before: picture.describe('A PNG file. Null without a browser, and where that side gave no page'),
  after: picture,
  difference: picture.describe('The new picture with the pixels that differ marked. Null where none does'),
});
export interface Pictures extends z.infer<typeof pictures> {}

const page = pictures.extend({
  path: z.string(),
  steps: z.string().optional().describe('The script that ran on the page before its pictures were taken'),
  status: z.number().nullable().describe('On the candidate. Null if it gave no answer'),
  statusBefore: z.number().nullable(),
  errors: z.array(z.string()).describe('Script errors and failed requests that the base does not have'),
  obstacle: z.string().optional().describe('Why something else was seen in its place, such as the sign-in form'),
  changed: z.boolean().nullable().describe('Null where that is unknown, as when a side differs from itself'),
  phone: (pictures as z.ZodType<Pictures>).describe("The same at a phone's width"),
});
/** One page of the running application, on the base and on the candidate. */
export interface Page extends z.infer<typeof page> {}
export const pageSchema: z.ZodType<Page> = page;
