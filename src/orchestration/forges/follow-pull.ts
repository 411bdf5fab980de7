import { clip } from '../../base/text/clip.ts';
import { messageOf } from '../../core/errors.ts';
import { closeTask } from '../../services/board/actions.ts';
import { storeCiLogs } from '../../services/board/ci-logs.ts';
import { IN_REVIEW, isFinished } from '../../services/board/task.ts';
import { CLAIMANT } from '../loop/cycle.ts';
import type { News } from '../loop/notify.ts';
import type { LoopSummary } from '../loop/summary.ts';
import type { Connection } from './connection.ts';
import { type Failures, isForbidden, isGone } from './errors.ts';
import { readFeedback } from './feedback.ts';
import type { Pull } from './forge.ts';
import { linkOf } from './issue-links.ts';
import { type OpenPull, storePull } from './open-pulls.ts';

export type PullNews = News & { landed?: LoopSummary['landed'][number] };

/** A task's pull request, as Hive stored it and as the forge has it now. */
export interface SeenPull {
  owner: string;
  known: OpenPull;
  pull: Pull;
}

export function blockTask({ project: { board } }: Connection, task: string, message: string): PullNews {
  board.update(task, { state: 'blocked' });
  board.comment(task, message, 'hive');
  return { event: 'needs_person', message };
}

/** Acts on what became of a task's pull request: a merge, a close, or new feedback. */
export async function followPull(
  connection: Connection,
  { owner, known, pull }: SeenPull,
  failures: Failures,
): Promise<PullNews | undefined> {
  const { board, database, runs } = connection.project;
  if (pull.state === 'merged') return finishTasks(connection, owner, known);
  if (isFinished(board.get(owner))) return void storePull(connection.project, owner);
  // While a revision is under way, or not yet pushed, further news waits.
  const isCurrent = runs.list({ task: known.task, limit: 1 })[0]?.id === known.run;
  const awaitsReview = board.isClaimedBy(known.task, IN_REVIEW) && isCurrent;
  if (pull.state === 'open') return awaitsReview ? sendBack(connection, { owner, known, pull }, failures) : undefined;
  return board.isClaimedBy(known.task, CLAIMANT)
    ? undefined
    : database.transaction(() => blockAfterClose(connection, owner, known));
}

function blockAfterClose(connection: Connection, owner: string, { task, url }: OpenPull): PullNews | undefined {
  storePull(connection.project, owner);
  const target = isFinished(connection.project.board.get(task)) ? owner : task;
  return blockTask(connection, target, `${url} was closed without a merge. Reopen or close the task.`);
}

async function finishTasks(connection: Connection, owner: string, known: OpenPull): Promise<PullNews> {
  const { project } = connection;
  const { board, database, runs } = project;
  await closeIssueOf(connection, owner);
  database.transaction(() => {
    const mending = board.unfinishedFixes().filter(({ fix }) => fix?.origin === owner && !fix.holdsBoard);
    for (const id of new Set([known.task, owner, ...mending.map((task) => task.id)])) {
      if (!isFinished(board.get(id))) closeTask(project, id);
    }
    for (const id of new Set([known.task, owner])) {
      board.update(id, { state: 'done' });
      board.comment(id, `${known.url} was merged.`, 'hive');
    }
    storePull(connection.project, owner);
  });
  const run = runs.find(known.run);
  const { title } = board.get(owner);
  const landed = { task: owner, title, run: run.id, commit: run.commit };
  return { event: 'landed', message: `Merged into ${project.runs.spec(run.id).pull?.base}: ${title}`, run, landed };
}

/** The forge closes the issue by itself only for a merge into the default branch. */
async function closeIssueOf(connection: Connection, task: string): Promise<void> {
  const { project, forgeAt, notice } = connection;
  const link = linkOf(project, task);
  if (!link) return;
  const forge = forgeAt(link.upstream);
  try {
    if ((await forge.issue(link.issue)).isOpen) await forge.closeIssue(link.issue);
  } catch (error) {
    if (!isForbidden(error) && !isGone(error)) throw error;
    notice(`${task} is merged, but Hive could not close its issue. ${messageOf(error)}`);
  }
}

/** Gives new feedback to the builder. */
async function sendBack(
  connection: Connection,
  { owner, known, pull }: SeenPull,
  failures: Failures,
): Promise<PullNews | undefined> {
  const { project, config } = connection;
  const { board, database } = project;
  const feedback = await readFeedback(connection, pull, known, failures);
  if (feedback.length === 0) return undefined;
  const text = ['The pull request was sent back. Mend each of these.', ...feedback.map((one) => one.text)].join('\n\n');
  return database.transaction(() => {
    if (!board.isClaimedBy(known.task, IN_REVIEW)) return undefined;
    const heard = [...known.heard, ...feedback.map(({ id }) => id)];
    storePull(connection.project, owner, { ...known, heard, revisions: known.revisions + 1 });
    storeCiLogs(
      project.state,
      known.task,
      feedback.flatMap(({ log }) => log ?? []),
    );
    board.comment(known.task, clip(text, 100_000), 'person');
    if (known.revisions < config.limits.revisions) return void board.update(known.task, { state: 'open' });
    return blockTask(connection, known.task, `${known.url} was sent back more often than limits.revisions allows.`);
  });
}
