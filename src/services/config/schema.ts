import * as z from 'zod';
import { confineSettings } from '../../base/process/confine/settings.ts';
import { sandboxSettings } from '../../base/process/sandbox-settings.ts';
import { ROLES } from '../../core/workflow.ts';
import { agentSettings } from '../agents/settings.ts';
import { appSettings, servicesSettings } from '../app/settings.ts';
import { checkSettings } from '../checkouts/settings.ts';
import { forgeSettings } from './forge-settings.ts';
import { agentNames, amount, count, duration, durationMs, insidePath, name, text } from './values.ts';

const limits = z.strictObject({
  revisions: count.describe('How often rejected work goes back to the executor'),
  retries: count.describe('How often a broken phase is tried again with the same agent'),
  attempts: count.min(1).describe('How often the loop works a fix task before it asks for a person'),
  minScore: z.number().min(0).max(100).describe('A review with a lower score counts as "revise"'),
  stepTimeout: duration.describe('For one call to an agent, or one command'),
  idleTimeout: duration.describe('How long an agent may print nothing'),
  patience: duration.optional().describe("How long an agent may retry a provider's errors in a row; 2m by default"),
  runCost: amount.describe('US dollars per run'),
  dayCost: amount.describe('US dollars per day in this repository'),
  mutants: count.describe('How many mutants of the changed lines the tester tries; 0 for none'),
  mutationTime: duration.describe('How long the tester may spend on mutants'),
  probeRounds: count.describe('How often a reviewer may run probes before its verdict; 0 for never'),
  probeTime: duration.describe("For one run of a reviewer's probe"),
  runTokens: count.optional().describe('Tokens per run'),
  dayTokens: count.optional().describe('Tokens per day in this repository'),
  runTime: duration.optional().describe("The sum of a run's steps, checks included and waiting left out"),
});

const customPhase = z
  .strictObject({
    phase: name.describe('Its name'),
    run: text.optional().describe('A command that must exit with 0'),
    prompt: text.optional().describe('Instructions for an agent'),
    role: z.enum(['planner', 'executor', 'reviewer']).optional().describe("The agent's job; reviewer by default"),
    agent: agentNames.optional().describe("The role's agents by default"),
  })
  .refine(
    ({ run, prompt, role, agent }) => (run ? !(prompt || role || agent) : prompt),
    'needs either "run" alone, or "prompt" with an optional "role" and "agent"',
  );

const workflow = z
  .array(z.union([z.enum(['planner', 'examiner', 'executor', 'tester', 'reviewer', 'approval']), customPhase]))
  .refine(
    (phases) => phases.some((phase) => (typeof phase === 'string' ? phase : phase.role) === 'executor'),
    'needs an executor',
  )
  .refine(
    (phases) => !phases.includes('examiner') || phases.includes('tester'),
    "needs a tester to run the examiner's tests",
  );

const temporal = z.strictObject({
  type: z.literal('temporal'),
  address: text
    .regex(/^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i, 'must be host:port, without a scheme')
    .optional()
    .describe("The server, as host:port; from Temporal's own settings by default, else localhost:7233"),
  namespace: text.optional().describe('From Temporal\'s own settings by default, else "default"'),
  queue: name
    .optional()
    .describe("Keeps projects apart, and must be the same on all machines; from the remote's URL by default"),
  remote: text.optional().describe('The git remote that all machines share; origin by default'),
  heartbeatTimeout: duration
    .refine((value) => !(durationMs(value) < 3000), 'must be at least 3s')
    .optional()
    .describe('How long a worker may be silent before its step goes to another, at least 3s; 1m by default'),
  workerTimeout: duration
    .optional()
    .describe('How long a step waits when no worker has its agent, not when all are busy; 5m by default'),
});

const engine = z.discriminatedUnion('type', [z.strictObject({ type: z.literal('local') }), temporal]);

export const configFile = z
  .strictObject({
    agents: z.record(name, agentSettings).describe('Agents by name; the installed programs by default'),
    roles: z
      .partialRecord(z.enum(ROLES), agentNames)
      .describe('The agent for each role, or a list in order of fallback'),
    setup: text.describe('Prepares a checkout; found from the lockfile by default'),
    setupInputs: z.array(text).describe('Globs of the files that setup reads'),
    copy: z.array(insidePath).describe('Ignored files that a checkout needs, as paths or globs; never committed'),
    checks: z
      .record(text, checkSettings)
      .describe("Commands that must pass, by name; found from the project's files by default"),
    services: servicesSettings.describe("Servers, such as a database, that run beside each checkout's checks and app"),
    app: appSettings.describe('How to start the application, and which of its pages to look at'),
    knownFailures: z.array(text).describe('Names of tests that may go on failing'),
    testFiles: z.array(text).describe('Globs of further files that count as tests; with "!", as code'),
    testChanges: z.enum(['reviewer', 'person', 'nobody']).describe('Who may approve a changed expectation'),
    strict: z.boolean().describe('Whether gaps in the tests send work back, and then need approval; false by default'),
    secrets: z.array(text).describe('Names of further environment variables whose values must not be shown'),
    sandbox: sandboxSettings.describe(
      "Restricts checks, command agents and the built-in agent's shell; false by default",
    ),
    confine: confineSettings.describe(
      'What mutants, probes and attached tests may further do; false to run them unconfined',
    ),
    notify: text.describe('A command that the loop calls when something lands, fails or needs a person'),
    forge: forgeSettings.describe('GitHub, GitLab or Gitea; found from the remote by default'),
    engine: engine.describe('Where the steps are done; on this machine by default'),
    limits: limits.partial().describe('Bounds on tries, time and money'),
    workflows: z.record(name, workflow).describe('Your own workflows by name, each a list of phases'),
  })
  .partial();

export type ConfigFile = z.infer<typeof configFile>;
export type TemporalSettings = z.infer<typeof temporal>;
type Limits = z.infer<typeof limits>;
export type WorkflowSettings = z.infer<typeof workflow>;

type Defaulted = 'agents' | 'roles' | 'copy' | 'knownFailures' | 'testFiles' | 'testChanges' | 'secrets' | 'workflows';

export type Config = Omit<ConfigFile, 'limits'> & Required<Pick<ConfigFile, Defaulted>> & { limits: Limits };

export const DEFAULTS: Config = {
  agents: {},
  roles: {},
  copy: [],
  knownFailures: [],
  testFiles: [],
  testChanges: 'reviewer',
  secrets: [],
  workflows: {},
  limits: {
    revisions: 3,
    retries: 1,
    attempts: 2,
    minScore: 60,
    stepTimeout: '20m',
    idleTimeout: '10m',
    runCost: 10,
    dayCost: 50,
    mutants: 20,
    mutationTime: '60s',
    probeRounds: 3,
    probeTime: '60s',
  },
};
