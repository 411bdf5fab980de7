import * as z from 'zod';
import { priority, taskState } from '../../core/schemas/task.ts';
import { get, page, paging, post, text } from './operation.ts';
import * as answers from './schemas.ts';

const ofTask = { id: text.describe("A task's id") };

export const TASK_OPERATIONS = {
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
  reopenTask: post(
    '/tasks/{id}/reopen',
    'Let the loop work a task again',
    { ...ofTask, state: taskState.optional().describe('The state in which you saw it. Any other is refused') },
    answers.task,
  ),
};
