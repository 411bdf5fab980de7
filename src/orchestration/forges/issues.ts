// Keeps the board and the forge's issues in step.

import { clip } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { closeTask, commentOn, reopenTask } from '../../services/board/actions.ts';
import { IN_REVIEW, isFinished, type Task } from '../../services/board/task.ts';
import type { Project } from '../project/project.ts';
import type { Connection } from './connection.ts';
import { type Failures, isGone } from './errors.ts';
import type { Comment, Issue } from './forge.ts';
import { followedTasks, type IssueLink, linkOf, setFollowed, storeLink, taskOf } from './issue-links.ts';
import { markOf, paragraph, visibleText } from './markdown.ts';
import { Trust } from './trust.ts';

const MAX_POST_CHARACTERS = 8000;

export interface SyncReport {
  added: { task: string; issue: number; title: string }[];
  filed: { task: string; issue: number; title: string }[];
  closed: string[];
  /** Labelled issues that nobody with write access wrote, or labelled as they are now. */
  ignored: number[];
}

/** Hive's own comments on a task. */
function notesOn({ board }: Project, task: string): { at: string; body: string }[] {
  return board.comments(task).filter(({ author }) => author === 'hive');
}

async function addTaskFor(
  connection: Connection,
  issue: Issue,
  upstream: string | undefined,
  report: SyncReport,
): Promise<void> {
  const { project, forgeAt, notice } = connection;
  const { board, database } = project;
  const { number, title, body, url } = issue;
  const known = taskOf(project, { issue: number, upstream });
  if (known) return isFinished(board.get(known)) ? undefined : setFollowed(project, known, true);
  if (issue.isConfidential)
    return notice(`${url} is confidential. Hive leaves it, since a merge request would show its text.`);
  const trust = new Trust(connection, upstream);
  if (!(await trust.acceptsIssue(issue))) return void report.ignored.push(number);
  // The comments are read first, so that no builder starts without them.
  const comments = await forgeAt(upstream).comments(number);
  const trusted = await trust.filter(comments);
  database.transaction(() => {
    const { id } = board.add({ title, body: [visibleText(body), `From ${url}`].filter(Boolean).join('\n\n') });
    storeLink(project, id, { issue: number, upstream, heard: comments.at(-1)?.id ?? 0, told: 0 });
    setFollowed(project, id, true);
    for (const one of trusted) board.comment(id, `${one.author.name}: ${one.body}`, 'person');
    board.comment(id, `Issue ${number} is on Hive's board as ${id}.`, 'hive');
    report.added.push({ task: id, issue: number, title });
  });
}

/** The issue goes to the remote's own repository even from a fork, since a failed run is not the upstream's concern. */
async function fileIssue(
  { project, forgeAt, hide, notice }: Connection,
  task: Task,
  report: SyncReport,
): Promise<void> {
  const { database, state } = project;
  const forge = forgeAt();
  const mark = markOf(`fix ${task.id} ${task.fix?.run}`);
  const filing = `forge/filing/${task.id}`;
  const notes = notesOn(project, task.id).map(({ body }) => body);
  const body = [
    `Hive cannot mend this (${task.id} on its board). Comment here to have it try again, or close this issue.`,
    ...[task.body, ...notes.slice(-1)].map((text) => paragraph(clip(hide(text), MAX_POST_CHARACTERS))),
    mark,
  ].join('\n\n');
  if (!(await forge.repository()).hasIssues)
    return notice(`${task.id} needs a person, but the repository has its issues turned off.`);
  // An earlier try may have worked without Hive hearing of it.
  const earlier = state.get(filing) ? await forge.issues() : [];
  state.set(filing, true);
  const { number } = earlier.find((one) => one.body.endsWith(mark)) ?? (await forge.openIssue(hide(task.title), body));
  database.transaction(() => {
    storeLink(project, task.id, { issue: number, heard: 0, told: notes.length });
    setFollowed(project, task.id, true);
    state.delete(filing);
  });
  report.filed.push({ task: task.id, issue: number, title: task.title });
}

/** Posts Hive's new comments on the task to its issue, as one comment. */
async function postProgress(
  { project, forgeAt, hide }: Connection,
  id: string,
  link: IssueLink,
  posted: Comment[],
): Promise<void> {
  const notes = notesOn(project, id);
  const isOver = isFinished(project.board.get(id));
  const markFor = (note: object): string => markOf(digest(JSON.stringify(note)).slice(0, 12));
  const untold = notes.slice(link.told);
  // An earlier try may have worked without Hive hearing of it.
  const news = untold.slice(
    untold.findLastIndex((note) => posted.some(({ body }) => body.endsWith(markFor(note)))) + 1,
  );
  const last = news.at(-1);
  if (last) {
    const text = clip(news.map(({ body }) => hide(body)).join('\n'), MAX_POST_CHARACTERS);
    await forgeAt(link.upstream).comment(link.issue, `${paragraph(text)}\n\n${markFor(last)}`);
  }
  storeLink(project, id, { ...link, told: notes.length });
  if (isOver) setFollowed(project, id, false);
}

/** Brings the issue's news to the task, and the task's to the issue. */
async function syncTask(connection: Connection, id: string, report: SyncReport): Promise<void> {
  const { project } = connection;
  const { board, database } = project;
  const known = linkOf(project, id);
  if (!known) return;
  const forge = connection.forgeAt(known.upstream);
  const issue = await forge.issue(known.issue);
  const comments = await forge.comments(known.issue);
  const fresh = comments.filter((one) => one.id > known.heard);
  const trusted = await new Trust(connection, known.upstream).filter(fresh);
  const link = { ...known, heard: fresh.at(-1)?.id ?? known.heard };
  database.transaction(() => {
    for (const { author, body } of trusted) commentOn(project, id, `${author.name}: ${body}`);
    storeLink(project, id, link);
    const task = board.get(id);
    // Merging a pull request closes its issue, and that task is done, not closed.
    if (!issue.isOpen && !isFinished(task) && !board.isClaimedBy(id, IN_REVIEW)) {
      report.closed.push(closeTask(project, id).id);
    } else if (trusted.length > 0 && task.state === 'blocked') reopenTask(project, id);
  });
  await postProgress(connection, id, link, comments);
}

export async function syncIssues(connection: Connection, failures: Failures): Promise<SyncReport> {
  const { project, label } = connection;
  const report: SyncReport = { added: [], filed: [], closed: [], ignored: [] };
  await failures.attempt(async () => {
    const upstream = await connection.findUpstream();
    for (const issue of await connection.forgeAt(upstream).issues(label)) {
      await failures.attempt(() => addTaskFor(connection, issue, upstream, report));
    }
  });
  for (const task of project.board.unfinishedFixes()) {
    if (task.state === 'blocked' && !linkOf(project, task.id))
      await failures.attempt(() => fileIssue(connection, task, report));
  }
  for (const id of followedTasks(project)) {
    await failures.attempt(() =>
      syncTask(connection, id, report).catch(async (error: unknown) => {
        if (!isGone(error)) throw error;
        // A token that has lost its access gets 404 too, and then for the whole repository.
        await connection.forgeAt(linkOf(project, id)?.upstream).repository();
        project.board.comment(id, 'Its issue is gone from the forge.', 'hive');
        setFollowed(project, id, false);
      }),
    );
  }
  return report;
}
