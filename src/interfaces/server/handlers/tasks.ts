import { UsageError } from '../../../core/errors.ts';
import { answerTask, createTask, dropTask, prioritiseTask } from '../../../operations/board.ts';
import type { Project } from '../../../operations/project.ts';
import {
  commentOn,
  describeTask,
  editTask,
  releasedByClosing,
  reopenTask,
  withItsFixes,
} from '../../../services/board/actions.ts';
import { claimTask, completeTask, releaseTask } from '../../../services/board/claims.ts';
import { withNeed } from '../../../services/board/needs.ts';
import { type Handlers, pageOf } from './handler.ts';

function refuseApproval(project: Project, id: string): void {
  const tasks = withItsFixes(project.board, project.board.get(id));
  if (tasks.some((task) => withNeed(project, task).needs?.kind === 'approval')) {
    throw new UsageError(`${id} waits for an approval, which only a person gives. Tell the user.`);
  }
}

export const taskHandlers = {
  listTasks: ({ project }, { limit, cursor, ...filter }) =>
    pageOf(
      project.board.page({ ...filter, after: cursor, limit: limit + 1 }).map((task) => withNeed(project, task)),
      limit,
    ),
  createTask: ({ project }, { state, ...task }) => createTask(project, task, state),
  getTask: ({ project }, { id }) => ({ ...describeTask(project, id), releases: releasedByClosing(project, id) }),
  editTask: ({ project }, { id, ...changes }) => editTask(project, id, changes),
  answerTask({ project, isAgent }, { id, text }) {
    if (isAgent) refuseApproval(project, id);
    return answerTask(project, id, text);
  },
  commentTask: ({ project }, { id, text }) => commentOn(project, id, text),
  prioritiseTask: ({ project }, { id, priority }) => prioritiseTask(project, id, priority),
  claimTask: ({ project }, { id }) => claimTask(project, id),
  releaseTask: ({ project }, { id }) => releaseTask(project, id),
  completeTask: ({ project }, { id, note }) => completeTask(project, id, note),
  closeTask: ({ project, background }, { id }) => background.track(() => dropTask(project, id)),
  reopenTask: ({ project }, { id, state }) => reopenTask(project, id, state),
} satisfies Partial<Handlers>;
