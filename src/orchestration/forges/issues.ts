// Keeps the board and the forge's issues in step.

import { clip } from '../../base/text/clip.ts';
import { digest } from '../../base/text/digest.ts';
import { closeTask, commentOn, reopenTask } from '../../services/board/actions.ts';
import { IN_REVIEW, isFinished, type Task } from '../../services/board/task.ts';
import { literal } from '../../services/receipts/render.ts';
import type { Project } from '../project/project.ts';
import { isGone } from './api.ts';
import type { Connection } from './connection.ts';
import { hasLabel, type Issue } from './forge.ts';
import { byWriters, isVouchedFor, markOf, visibleText } from './trust.ts';

const FOLLOWED = 'forge/followed';
const MAX_POST_CHARACTERS = 8000;

interface Tie {
  issue: number;
  /** The id of the issue's last comment that was read. */
  heard: number;
  /** How many of Hive's comments on the task the issue has. */
  told: number;
}

export interface SyncReport {
  added: { task: string; issue: number; title: string }[];
  filed: { task: string; issue: number; title: string }[];
  closed: string[];
  /** Labelled issues that nobody with write access stands behind. */
  ignored: number[];
}

export function issueOf({ state }: Project, task: string): number | undefined {
  return state.get<Tie>(`forge/task/${task}`)?.issue;
}

function notesOn({ board }: Project, task: string): { at: string; body: string }[] {
  return board.comments(task).filter(({ author }) => author === 'hive');
}

function setFollowed({ state }: Project, task: string, isFollowed: boolean): void {
  const others = (state.get<string[]>(FOLLOWED) ?? []).filter((other) => other !== task);
  state.set(FOLLOWED, isFollowed ? [...others, task] : others);
}

function tie(project: Project, task: string, issue: number): void {
  project.state.set(`forge/task/${task}`, { issue, heard: 0, told: notesOn(project, task).length });
  project.state.set(`forge/issue/${issue}`, task);
  setFollowed(project, task, true);
}

async function takeIn(connection: Connection, issue: Issue, report: SyncReport): Promise<void> {
  const { project, forge } = connection;
  const { board, database, state } = project;
  const { number, title, body, html_url } = issue;
  const known = state.get<string>(`forge/issue/${number}`);
  if (known) return isFinished(board.get(known)) ? undefined : setFollowed(project, known, true);
  if (!(await isVouchedFor(connection, issue))) return void report.ignored.push(number);
  // Read first, so that no builder starts without them.
  const comments = await forge.comments(number);
  const said = await byWriters(forge, comments);
  database.transaction(() => {
    const { id } = board.add({ title, body: [visibleText(body), `From ${html_url}`].filter(Boolean).join('\n\n') });
    tie(project, id, number);
    for (const one of said) board.comment(id, `${one.user}: ${one.body}`, 'person');
    state.set(`forge/task/${id}`, { issue: number, heard: comments.at(-1)?.id ?? 0, told: 0 });
    board.comment(id, `Issue ${number} is on Hive's board as ${id}.`, 'hive');
    report.added.push({ task: id, issue: number, title });
  });
}

async function fileIssue({ project, forge, hide }: Connection, task: Task, report: SyncReport): Promise<void> {
  const { database, state } = project;
  const mark = markOf(`fix ${task.id} ${task.fix?.run}`);
  const filing = `forge/filing/${task.id}`;
  // An earlier try may have worked without Hive hearing of it.
  const earlier = state.get(filing) ? await forge.issues({ state: 'all' }) : [];
  const texts = [
    task.body,
    ...notesOn(project, task.id)
      .slice(-1)
      .map(({ body }) => body),
  ];
  const body = [
    `Hive cannot mend this (${task.id} on its board). Comment here to have it try again, or close this issue.`,
    ...texts.map((text) => literal(hide(clip(text, MAX_POST_CHARACTERS)))),
    mark,
  ].join('\n\n');
  state.set(filing, true);
  const { number } = earlier.find((one) => one.body.endsWith(mark)) ?? (await forge.openIssue(task.title, body));
  database.transaction(() => {
    tie(project, task.id, number);
    state.delete(filing);
  });
  report.filed.push({ task: task.id, issue: number, title: task.title });
}

/** Brings the issue's news to the task, and the task's to the issue. */
async function exchange({ project, forge, hide }: Connection, id: string, report: SyncReport): Promise<void> {
  const { board, database, state } = project;
  const key = `forge/task/${id}`;
  const known = state.get<Tie>(key);
  if (!known) return;
  const issue = await forge.issue(known.issue);
  const comments = await forge.comments(known.issue);
  const fresh = comments.filter((one) => one.id > known.heard);
  const said = await byWriters(forge, fresh);
  const heard = fresh.at(-1)?.id ?? known.heard;
  database.transaction(() => {
    for (const { user, body } of said) commentOn(project, id, `${user}: ${body}`);
    state.set(key, { ...known, heard });
    const task = board.get(id);
    // Merging a pull request closes its issue, and that task is done, not closed.
    if (issue.state === 'closed' && !isFinished(task) && !board.isClaimedBy(id, IN_REVIEW)) {
      report.closed.push(closeTask(project, id).id);
    } else if (said.length > 0 && task.state === 'blocked') reopenTask(project, id);
  });

  const notes = notesOn(project, id);
  const isOver = isFinished(board.get(id));
  const markFor = (note: object): string => markOf(digest(JSON.stringify(note)).slice(0, 12));
  const untold = notes.slice(known.told);
  const news = untold.slice(
    untold.findLastIndex((note) => comments.some(({ body }) => body.endsWith(markFor(note)))) + 1,
  );
  const last = news.at(-1);
  if (last) {
    const text = clip(news.map(({ body }) => hide(body)).join('\n'), MAX_POST_CHARACTERS);
    await forge.comment(known.issue, `${literal(text)}\n\n${markFor(last)}`);
  }
  state.set(key, { ...known, heard, told: notes.length });
  if (isOver) setFollowed(project, id, false);
}

export async function syncIssues(connection: Connection): Promise<SyncReport> {
  const { project, forge, label } = connection;
  const report: SyncReport = { added: [], filed: [], closed: [], ignored: [] };
  // Gitea answers a label that it does not know with every issue.
  const labelled = (await forge.issues({ state: 'open', labels: label })).filter((issue) => hasLabel(issue, label));
  for (const issue of labelled) await takeIn(connection, issue, report);
  for (const task of project.board.unfinishedFixes()) {
    if (task.state === 'blocked' && !issueOf(project, task.id)) await fileIssue(connection, task, report);
  }
  for (const id of project.state.get<string[]>(FOLLOWED) ?? []) {
    await exchange(connection, id, report).catch((error: unknown) => {
      if (!isGone(error)) throw error;
      project.board.comment(id, 'Its issue is gone from the forge.', 'hive');
      setFollowed(project, id, false);
    });
  }
  return report;
}
