import { createTask, prioritiseTask } from '../../../operations/board.ts';
import { closeTask, commentOn, describeTask, reopenTask } from '../../../services/board/actions.ts';
import { claimTask, completeTask, releaseTask } from '../../../services/board/claims.ts';
import { type Handlers, pageOf } from './handler.ts';

export const taskHandlers = {
  listTasks: ({ project: { board } }, { limit, cursor, ...filter }) =>
    pageOf(board.page({ ...filter, after: cursor, limit: limit + 1 }), limit),
  createTask: ({ project }, { state, ...task }) => createTask(project, task, state),
  getTask: ({ project }, { id }) => describeTask(project, id),
  commentTask: ({ project }, { id, text }) => commentOn(project, id, text),
  prioritiseTask: ({ project }, { id, priority }) => prioritiseTask(project, id, priority),
  claimTask: ({ project }, { id }) => claimTask(project, id),
  releaseTask: ({ project }, { id }) => releaseTask(project, id),
  completeTask: ({ project }, { id, note }) => completeTask(project, id, note),
  closeTask: ({ project }, { id }) => closeTask(project, id),
  reopenTask: ({ project }, { id }) => reopenTask(project, id),
} satisfies Partial<Handlers>;
