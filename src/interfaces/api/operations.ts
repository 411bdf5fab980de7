// Everything that can be asked of Hive from outside. The routes, the OpenAPI document, the client and the MCP tools
// are all made from this table.

import * as z from 'zod';
import { INTENTS } from '../../core/intent.ts';
import { runStatus } from '../../core/schemas/run.ts';
import { priority, taskState } from '../../core/schemas/task.ts';
import * as answers from './schemas.ts';

export const API_ROOT = '/api/v1';

export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  method: 'get' | 'post';
  /** `{id}` comes from the input. The rest of that is the query of a GET, or the JSON body of a POST. */
  path: string;
  summary: string;
  input: Input;
  output: Output;
}

function defining(method: Operation['method']) {
  return <Shape extends z.ZodRawShape, Output extends z.ZodType>(
    path: string,
    summary: string,
    input: Shape,
    output: Output,
  ): Operation<z.ZodObject<Shape, z.core.$strict>, Output> => ({
    method,
    path,
    summary,
    input: z.strictObject(input),
    output,
  });
}
const get = defining('get');
const post = defining('post');

function whole(least: number, most: number = Number.MAX_SAFE_INTEGER): z.ZodCoercedNumber<number> {
  return z.coerce.number<number>().int().min(least).max(most);
}

function page<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

const text = z.string().min(1);
const paging = { limit: whole(1, 200).default(50), cursor: text.optional().describe('`next` of the page before') };
const ofRun = { id: text.describe("A run's id, or the start of one") };
const ofTask = { id: text.describe("A task's id") };
const agents = z.array(text).min(1).optional();
const flag = z.union([z.boolean(), z.stringbool()]).optional();
const piece = whole(0).default(0).describe('`next` of the piece before, if that was cut');
const days = whole(1, 3660).describe('Today and the days before it');
const timeZone = text
  .refine(isTimeZone, 'It is no time zone such as Europe/Oslo')
  .optional()
  .describe("In which the days begin; the server's by default");
const period = { days: days.default(30), timeZone };
const resume = z.boolean().default(true).describe('Whether the run goes on at once');

const commit = text.optional().describe('The full id of the commit that you looked at. Any other is refused');
const seen = { commit, gate: text.optional().describe("From the run's `waits`. An earlier one is refused") };

const ofChange = { id: text.describe("A run's id, or the name of a branch such as hive/integration") };
const approve = z.array(text).optional().describe('Changed test files and gates that you approve');
const prove = z.boolean().optional().describe('Demand a test that fails before the change and passes after it');
const team = {
  workflow: text.optional(),
  planner: agents,
  executor: agents,
  reviewer: agents,
  prove,
  plan: z.boolean().optional().describe('Plan first, and wait for a person to approve the plan'),
  attachments: z
    .array(z.object({ name: text, base64: z.base64() }))
    .optional()
    .describe('Screenshots, logs and documents for every agent'),
  intent: z.enum(INTENTS).optional().describe("Read from the text's words by default"),
};

export const OPERATIONS = {
  overview: get('/overview', 'What runs now, and what needs a person', {}, answers.overview),
  team: get(
    '/team',
    'The workflows and agents that a run can be given',
    {},
    z.object({ workflows: z.array(z.string()), agents: z.array(z.string()) }),
  ),

  listRuns: get(
    '/runs',
    'List runs, newest first',
    {
      status: runStatus.exclude(['interrupted']).optional().describe('`running` finds interrupted ones too'),
      search: text.optional().describe('Part of a title or an id'),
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
      review: z.boolean().optional().describe('Add the reviewer'),
      task: text.optional().describe('What the change is meant to do'),
      approve,
      prove,
    },
    answers.run,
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
  previewApply: get('/runs/{id}/apply', 'The commits and files that applying would bring', ofChange, answers.incoming),
  applyRun: post(
    '/runs/{id}/apply',
    'Bring a verified or checked run onto the current branch',
    {
      ...ofChange,
      commit,
      approve,
      rebase: z.boolean().optional(),
      noCommit: z.boolean().optional().describe('Only stage the change'),
    },
    answers.applied,
  ),

  listTasks: get(
    '/tasks',
    "List the board's tasks: the most urgent first, or for done and closed ones the newest",
    {
      state: z.enum([...taskState.options, 'unfinished', 'all']).default('unfinished'),
      title: text.optional().describe('Only tasks with exactly this title'),
      search: text.optional().describe('Words that the id, the title or the body must all hold'),
      ...paging,
    },
    page(answers.task),
  ),
  createTask: post(
    '/tasks',
    'Add a task to the board',
    {
      title: text,
      body: z.string().optional(),
      priority: priority.optional(),
      after: z.array(text).optional().describe('The tasks that it waits for'),
      state: z.enum(['open', 'blocked']).default('open'),
    },
    answers.task,
  ),
  getTask: get('/tasks/{id}', 'A task with its comments and runs', ofTask, answers.taskDetail),
  editTask: post(
    '/tasks/{id}/edit',
    'Change an unfinished task. A run that works it is told the new text',
    {
      ...ofTask,
      title: text.optional(),
      body: z.string().optional(),
      priority: priority.optional(),
      after: z.array(text).optional().describe('Replaces the tasks that it waits for'),
    },
    answers.task,
  ),
  answerTask: post(
    '/tasks/{id}/answer',
    'Give a blocked task what it `needs`, and let the loop work it again',
    { ...ofTask, text },
    answers.task,
  ),
  commentTask: post(
    '/tasks/{id}/comments',
    "Add a comment, which the task's agents get",
    { ...ofTask, text },
    answers.task,
  ),
  prioritiseTask: post('/tasks/{id}/priority', "Change a task's priority", { ...ofTask, priority }, answers.task),
  claimTask: post('/tasks/{id}/claim', 'Take a ready task, so that nobody else works it', ofTask, answers.task),
  releaseTask: post('/tasks/{id}/release', 'Give a claimed task back', ofTask, answers.task),
  completeTask: post(
    '/tasks/{id}/complete',
    'Report a claimed task as done. Hive checks nothing, and notes that on the task',
    { ...ofTask, note: text.optional() },
    answers.task,
  ),
  closeTask: post(
    '/tasks/{id}/close',
    'Finish a task without working it, and end its runs',
    ofTask,
    answers.closedTask,
  ),
  reopenTask: post('/tasks/{id}/reopen', 'Let the loop work a task again', ofTask, answers.task),

  listDiagnostics: get(
    '/diagnostics',
    'List failures, newest first',
    { ...paging, days: days.optional(), timeZone },
    page(z.record(z.string(), z.unknown())),
  ),
  cost: get('/cost', 'Spending by day, agent and phase', period, answers.cost),
  statistics: get(
    '/statistics',
    'Failures by phase, kind and agent, and how each builder fares',
    period,
    answers.statistics,
  ),
};

export type OperationName = keyof typeof OPERATIONS;
export type RequestOf<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]['input']>;
export type InputOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['input']>;
export type AnswerOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['output']>;

export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];
