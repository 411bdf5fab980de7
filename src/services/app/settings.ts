import * as z from 'zod';

/** A checkout has five ports, and the application needs one of them. */
const MAX_SERVICES = 4;

const command = z.string().trim().min(1);
const script = command.regex(/^(?![\\/]|.*\.\.).+\.m?js$/, 'must be the path of a .mjs or .js file in the repository');
const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.coerce.string<string | number | boolean>());

/** Two slashes, or a backslash, would lead to another host. */
export const pagePath = z.string().regex(/^\/(?![\\/])\S*$/, 'must be a path such as /cart');

const service = z.strictObject({
  start: command.describe('Runs in the foreground, listens on $HIVE_PORT, and keeps its data in $HIVE_DATA'),
  ready: command.optional().describe('Exits with 0 once the service can be used; by default its port is tried'),
  env: variables.optional().describe('For all that runs beside it. $HIVE_PORT and $HIVE_DATA are filled in'),
});

export const servicesSettings = z
  .record(z.string().regex(/^[A-Za-z]\w*$/, 'may hold only letters, digits and "_"'), service)
  .refine((services) => Object.keys(services).length <= MAX_SERVICES, `may name at most ${MAX_SERVICES} services`);

export const appSettings = z.strictObject({
  start: command.describe('Runs in the foreground, and listens on $HIVE_PORT'),
  pages: z
    .array(
      z.union([
        pagePath,
        z.strictObject({
          path: pagePath.describe('The page'),
          steps: script.describe('A Playwright script that runs on it'),
        }),
      ]),
    )
    .optional()
    .describe('The pages to compare; / by default'),
  seed: command.optional().describe('Makes sample data on the base'),
  upgrade: command.optional().describe("Brings that data up to the candidate's version"),
  signIn: script.optional().describe('A Playwright script that runs before the pages are opened'),
  env: variables.optional().describe('For seed, upgrade and start. $HIVE_PORT and $HIVE_DATA are filled in'),
  paths: z
    .array(command)
    .optional()
    .describe('Globs of the files that can affect it; all but tests and docs, such as Markdown, by default'),
  browser: command.optional().describe('The path of Chrome or Chromium; the installed one by default'),
});

export type ServiceSettings = z.infer<typeof service>;
export type AppSettings = z.infer<typeof appSettings>;

/** The keys of hive.yaml that say what runs beside a checkout. */
export interface RunningSettings {
  services?: Record<string, ServiceSettings>;
  app?: AppSettings;
}
