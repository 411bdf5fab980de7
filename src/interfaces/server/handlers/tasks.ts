import { closeTask, commentOn, describeTask, reopenTask } from '../../../services/board/actions.ts';
import { claimTask, completeTask, releaseTask } from '../../../services/board/claims.ts';
import { type Handlers, pageOf } from './handler.ts';

export const taskHandlers = {
  listTasks: ({ project: { board } }, { limit, cursor, ...filter }) =>
    pageOf(board.page({ ...filter, after: cursor, limit: limit + 1 }), limit),
  createTask: ({ project: { board, database } }, { state, ...task }) =>
    database.transaction(() => {
      const { id } = board.add(task);
      board.update(id, { state });
      return board.get(id);
    }),
  getTask: ({ project }, { id }) => describeTask(project, id),
  commentTask: ({ project }, { id, text }) => commentOn(project, id, text),
  prioritiseTask({ project: { board } }, { id, priority }) {
    board.update(board.get(id).id, { priority });
    return board.get(id);
  },
  claimTask: ({ project }, { id }) => claimTask(project, id),
  releaseTask: ({ project }, { id }) => releaseTask(project, id),
  completeTask: ({ project }, { id, note }) => completeTask(project, id, note),
  closeTask: ({ project }, { id }) => closeTask(project, id),
  reopenTask: ({ project }, { id }) => reopenTask(project, id),
} satisfies Partial<Handlers>;
