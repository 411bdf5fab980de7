import * as z from 'zod';
import { count, duration, text } from './values.ts';

export const forgeSettings = z
  .strictObject({
    type: z.enum(['github', 'gitea']).describe('Found by asking the host by default'),
    url: z.url({ protocol: /^https?$/ }).describe("The forge's front page, where the remote does not tell it"),
    remote: text.describe('origin by default'),
    label: text.regex(/^[^,]+$/, 'must be one label').describe('The loop takes issues with this label as tasks'),
    maxOpen: count.min(1).describe('How many pull requests the loop may have open; 5 by default'),
    poll: duration.describe('How often an idle loop looks at the forge; 1m by default'),
  })
  .partial();

export type ForgeSettings = z.infer<typeof forgeSettings>;
