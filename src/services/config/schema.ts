import * as z from 'zod';
import { sandboxSettings } from '../../base/process/sandbox-settings.ts';
import { ROLES } from '../../core/workflow.ts';
import { agentSettings } from '../agents/settings.ts';
import { checkSettings } from '../proof/settings.ts';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION_HINT = 'must be a duration such as 90s, 20m or 2h';
/** Node's timers overflow after 24 days. */
const MAX_DURATION_MS = 20 * 24 * 3_600_000;

export function durationMs(duration: string): number {
  return Number.parseFloat(duration) * (UNIT_MS[duration.replace(/^[\d.\s]+/, '').toLowerCase()] ?? Number.NaN);
}

const text = z.string().trim().min(1);
const name = z.string().regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u, 'may hold only letters, digits, "_", "-" and "."');
const agentNames = z.union([name, z.array(name).min(1)]);
const count = z.int().min(0);
const amount = z.number().min(0);
const duration = z
  .string(DURATION_HINT)
  .regex(/^\d+(\.\d+)? ?([mM][sS]|[smhSMH])$/, { error: DURATION_HINT, abort: true })
  .refine((value) => durationMs(value) > 0 && durationMs(value) <= MAX_DURATION_MS, 'must be above 0 and at most 480h');
const insidePath = text.refine(
  (path) => !/^([\\/]|[a-z]:)|(^|[\\/])(\.\.|\.git)([\\/]|$)|^\.[\\/]?$/i.test(path),
  'must be a path inside the repository',
);

const limits = z.strictObject({
  revisions: count.describe('How often rejected work goes back to the executor'),
  retries: count.describe('How often a broken phase is tried again with the same agent'),
  attempts: count.min(1).describe('How often the loop works a fix task before it asks for a person'),
  minScore: z.number().min(0).max(100).describe('A pass with a lower score counts as "revise"'),
  stepTimeout: duration.describe('For one call to an agent, or one command'),
  idleTimeout: duration.describe('How long an agent may print nothing'),
  runCost: amount.describe('US dollars per run'),
  dayCost: amount.describe('US dollars per day in this repository'),
  runTokens: count.optional(),
  dayTokens: count.optional(),
  runTime: duration.optional().describe("The sum of a run's steps"),
});

const customPhase = z
  .strictObject({
    phase: name,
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
  .array(z.union([z.enum(['planner', 'executor', 'tester', 'reviewer', 'approval']), customPhase]))
  .refine(
    (phases) => phases.some((phase) => (typeof phase === 'string' ? phase : phase.role) === 'executor'),
    'needs an executor',
  );

const forge = z
  .strictObject({
    type: z.enum(['github', 'gitea']).describe('Found by asking the host by default'),
    url: z.url({ protocol: /^https?$/ }).describe("The forge's front page, where the remote does not tell it"),
    remote: text.describe('origin by default'),
    label: text.regex(/^[^,]+$/, 'must be one label').describe('The loop takes issues with this label as tasks'),
    maxOpen: count.min(1).describe('How many pull requests the loop may have open; 5 by default'),
    poll: duration.describe('How often an idle loop looks at the forge; 1m by default'),
  })
  .partial();

const temporal = z.strictObject({
  type: z.literal('temporal'),
  address: text
    .regex(/^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i, 'must be host:port, without a scheme')
    .optional()
    .describe("From Temporal's own settings by default, else localhost:7233"),
  namespace: text.optional().describe('From Temporal\'s own settings by default, else "default"'),
  queue: name.optional().describe("Starts the names of this project's task queues; from the remote's URL by default"),
  remote: text.optional().describe('The git remote that all machines share; origin by default'),
  heartbeatTimeout: duration
    .refine((value) => !(durationMs(value) < 3000), 'must be at least 3s')
    .optional()
    .describe('How long a worker may be silent before its step goes to another; 1m by default'),
  workerTimeout: duration.optional().describe('How long a step waits when no worker has its agent; 5m by default'),
});

const engine = z.discriminatedUnion('type', [z.strictObject({ type: z.literal('local') }), temporal]);

export const configFile = z
  .strictObject({
    agents: z.record(name, agentSettings),
    roles: z.partialRecord(z.enum(ROLES), agentNames).describe('A list is an order of fallback'),
    setup: text.describe('Prepares a checkout; found from the lockfile by default'),
    setupInputs: z.array(text).describe('Globs of the files that setup reads'),
    copy: z.array(insidePath).describe('Ignored files that a checkout needs; never committed'),
    checks: z.record(text, checkSettings).describe("Found from the project's files by default"),
    knownFailures: z.array(text).describe('Names of tests that may stay red'),
    testFiles: z.array(text).describe('Globs of further files that count as tests; with "!", as code'),
    testChanges: z.enum(['reviewer', 'person', 'nobody']).describe('Who may approve a changed expectation'),
    secrets: z.array(text).describe('Names of further environment variables whose values must not be shown'),
    sandbox: sandboxSettings.describe("Confines checks, command agents and the built-in agent's shell"),
    notify: text.describe('A command that the loop calls when something lands, fails or needs a person'),
    forge,
    engine: engine.describe('Where the steps are done; on this machine by default'),
    limits: limits.partial(),
    workflows: z.record(name, workflow),
  })
  .partial();

export type ConfigFile = z.infer<typeof configFile>;
export type ForgeSettings = z.infer<typeof forge>;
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
  },
};
