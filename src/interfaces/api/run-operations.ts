import * as z from 'zod';
import { INTENTS } from '../../core/intent.ts';
import { behaviourSchema } from '../../core/schemas/behaviour.ts';
import { runStatus } from '../../core/schemas/run.ts';
import { get, page, paging, post, text, whole } from './operation.ts';
import * as answers from './schemas.ts';

const ofRun = { id: text.describe("A run's id, or the start of one") };
const agents = z.array(text).min(1).optional();
const flag = z.union([z.boolean(), z.stringbool()]).optional();
const piece = whole(0).default(0).describe('`next` of the piece before, if that was cut');
const resume = z.boolean().default(true).describe('Whether the run goes on at once');

const commit = text.optional().describe('The full id of the commit that you looked at. Any other is refused');
const seen = { commit, gate: text.optional().describe("From the run's `waits`. An earlier one is refused") };

const ofChange = { id: text.describe("A run's id, or the name of a branch such as hive/integration") };
const approve = z.array(text).optional().describe('Changed test files and gates that you approve');
const prove = z.boolean().optional().describe('Demand a test that fails before the change and passes after it');
const strict = z
  .boolean()
  .optional()
  .describe('Act on changed lines that the tests do not hold; as in hive.yaml by default');
const team = {
  workflow: text.optional(),
  planner: agents,
  executor: agents,
  reviewer: agents,
  prove,
  strict,
  plan: z.boolean().optional().describe('Plan first, and wait for a person to approve the plan'),
  attachments: z
    .array(z.object({ name: text, base64: z.base64() }))
    .optional()
    .describe('Screenshots, logs and documents for every agent'),
  intent: z.enum(INTENTS).optional().describe("Read from the text's words by default"),
};

export const RUN_OPERATIONS = {
  listRuns: get(
    '/runs',
    'List runs, newest first',
    {
      status: runStatus.exclude(['interrupted']).optional().describe('`running` finds interrupted ones too'),
      search: text.optional().describe('Words that the id or the task must all hold'),
      ...paging,
    },
    page(answers.run),
  ),
  startRun: post(
    '/runs',
    'Have a task built, tested and reviewed on a branch of its own, from HEAD. Answers as soon as the run has started',
    {
      task: text,
      ...team,
      from: text.optional().describe('The commit or branch to start from'),
      dirty: z.boolean().optional().describe('Start from the working tree, with its uncommitted changes'),
    },
    answers.run,
  ),
  checkChange: post(
    '/checks',
    'Prove a change that no executor made. Answers with a run as soon as it has started; "checked" means that the proof holds',
    {
      ref: text.optional().describe('A commit or branch; the working tree by default'),
      base: text.optional().describe('What to compare with; the default branch by default'),
      again: text.optional().describe('An earlier check, whose very files are checked with its options and approvals'),
      review: z.boolean().optional().describe('Add the reviewer'),
      task: text.optional().describe('What the change is meant to do'),
      approve: approve.describe('Changed test files, gates and files with gaps that you approve'),
      quick: z.boolean().optional().describe('Run only the tests that the change can reach; gives no receipt'),
      fresh: z.boolean().optional().describe('Run the tests even if this tree has passed before'),
      prove,
      strict,
    },
    answers.run,
  ),
  compareCommand: post(
    '/comparisons',
    'Run a command in clean checkouts of a change and of its base, and tell how its exit code and output differ',
    {
      command: text.describe('A shell command'),
      ref: text.optional().describe('A commit or branch; the working tree by default'),
      base: text.optional().describe('What to compare with; the default branch by default'),
    },
    behaviourSchema,
  ),
  continueRun: post(
    '/runs/{id}/continue',
    "Start a follow-up from an ended run's work. Answers with the new run as soon as it has started",
    { ...ofRun, text: text.describe('What should change, or a question'), ...team },
    answers.run,
  ),
  tellRun: post(
    '/runs/{id}/tell',
    "Tell a run's executor something before the run can succeed",
    { ...ofRun, text, now: z.boolean().optional().describe('Break into the step, and keep its files') },
    answers.run,
  ),
  pauseRun: post('/runs/{id}/pause', "End a run's step, keep its files, and leave the run waiting", ofRun, answers.run),
  getRun: get('/runs/{id}', 'A run with its workflow, plan and timeline', ofRun, answers.runDetail),
  followRun: get(
    '/runs/{id}/events',
    "A run's status and its events after a given one. Ask again while the status is running",
    {
      ...ofRun,
      after: whole(0).default(0).describe('`last` of the answer before'),
      wait: whole(0, 50).default(0).describe('Seconds to wait for the run to stop running'),
    },
    z.object({ run: answers.run, events: z.array(answers.event), last: z.number() }),
  ),
  getDiff: get(
    '/runs/{id}/diff',
    "A run's change as a patch",
    {
      ...ofChange,
      commit: text.optional().describe('An earlier candidate from the timeline'),
      since: text.optional().describe('Compare with this candidate instead of the base'),
      last: flag.describe("Only a follow-up's own part"),
      files: flag.describe('List the changed files too'),
      from: piece,
    },
    answers.diff,
  ),
  getFile: get(
    '/runs/{id}/file',
    'The text of a file in one of the candidates; null if it has no such file',
    { ...ofChange, commit: text, path: text, from: piece },
    z.object({ text: z.string().nullable(), cut: z.boolean(), next: z.number() }),
  ),
  getLog: get(
    '/runs/{id}/log',
    "A piece of one step's prompt and output",
    { ...ofRun, step: text.describe('A key from the timeline'), from: whole(0).default(0).describe('In bytes') },
    z.object({ text: z.string(), next: z.number(), more: z.boolean(), cleaned: z.boolean() }),
  ),
  getReceipt: get(
    '/runs/{id}/receipt',
    'What Hive saw of a verified run; null for any other',
    ofRun,
    z.object({ receipt: answers.receipt.nullable() }),
  ),
  cancelRun: post('/runs/{id}/cancel', 'Stop a run', ofRun, answers.run),
  resumeRun: post(
    '/runs/{id}/resume',
    'Continue a waiting or interrupted run. Answers as soon as it runs',
    {
      ...ofRun,
      note: text.optional().describe("For the agents, such as the answer to one's question"),
      answers: z
        .array(z.strictObject({ gate: text, text }))
        .optional()
        .describe("For each question in the run's `waits` its own answer"),
    },
    answers.run,
  ),
  approveRun: post(
    '/runs/{id}/approve',
    'Say yes to a run that waits for an approval',
    {
      ...ofRun,
      note: text.optional().describe('For the agents'),
      plan: text.optional().describe("Replaces the planner's plan"),
      resume,
      ...seen,
    },
    answers.run,
  ),
  rejectRun: post('/runs/{id}/reject', 'Send such a run back', { ...ofRun, note: text, resume, ...seen }, answers.run),
  startPreview: post(
    '/runs/{id}/preview',
    "Start the application of a run's result or a branch on sample data, in place of an earlier preview",
    ofChange,
    z.object({ url: z.string(), commit: z.string() }),
  ),
  stopPreview: post('/preview/stop', 'End the preview, if one runs', {}, z.object({})),
  previewApply: get('/runs/{id}/apply', 'The commits and files that applying would bring', ofChange, answers.incoming),
  applyRun: post(
    '/runs/{id}/apply',
    'Bring a verified or checked run onto the current branch',
    {
      ...ofChange,
      commit,
      onto: text.optional().describe('The branch that you saw as the current one. Any other is refused'),
      approve,
      rebase: z.boolean().optional(),
      noCommit: z.boolean().optional().describe('Only stage the change'),
    },
    answers.applied,
  ),
};
