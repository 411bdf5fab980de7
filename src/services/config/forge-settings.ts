import * as z from 'zod';
import { count, duration, insidePath, text } from './values.ts';

const branchPattern = text
  .regex(
    /^([\w./-]|\{(id|issue|slug)\})+$/,
    'may hold only letters, digits, "_", "-", ".", "/", {id}, {issue} and {slug}',
  )
  .regex(/\{(id|issue)\}/, 'must hold {id} or {issue}, so that each task gets a branch of its own')
  .refine(
    (pattern) => !/^[-./]|\.\.|\/[./]|[./]$|\.lock(\/|$)/.test(pattern),
    'must be a name that git allows for a branch',
  );

export const forgeSettings = z
  .strictObject({
    type: z.enum(['github', 'gitlab', 'gitea']).describe('Found by asking the host by default'),
    url: z.url({ protocol: /^https?$/ }).describe("The forge's front page, where the remote does not tell it"),
    remote: text.describe('The git remote that Hive pushes to; origin by default'),
    upstream: z
      .union([z.literal(false), text.regex(/^[\w.-]+(\/[\w.-]+)+$/, 'must be a path such as owner/name')])
      .describe(
        "The repository that gets the pull requests; a fork's parent by default, and the fork itself with false",
      ),
    branch: branchPattern.describe('The name of a pull request\'s branch; "hive/{id}" by default'),
    template: z
      .union([z.literal(false), insidePath])
      .describe("The path of the pull request template, or false for none; the repository's default one by default"),
    trusted: z.array(text).describe('Users whose words count as if they had write access'),
    label: text
      .regex(/^[^,]+$/, 'must be one label')
      .describe('Hands an issue to Hive; "hive" by default. If it is set, the loop also syncs the board'),
    maxOpen: count.min(1).describe('With this many pull requests open, the loop takes no new task; 5 by default'),
    poll: duration.describe('How often an idle loop looks at the forge; 1m by default'),
  })
  .partial();

export type ForgeSettings = z.infer<typeof forgeSettings>;
