// What the terminal offers after a run. Each choice leads to a further run, to an exit code, or back to the menu.

import { formatPlan } from '../../base/text/plan.ts';
import { awaitsPlanApproval } from '../../core/approvals.ts';
import { CLOSE_THE_GAPS, hasGaps } from '../../core/attention.ts';
import { isPaused } from '../../core/pause.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { Project } from '../../operations/project.ts';
import type { FinishedRun } from '../../operations/runs/finish.ts';
import { continueRun } from '../../operations/runs/follow-up.ts';
import type { AnswerOptions } from '../../operations/runs/resume.ts';
import { answerRun, hasEnded, resumeRun } from '../../operations/runs/resume.ts';
import type { TaskOptions } from '../../operations/runs/start.ts';
import type { Controls } from '../../orchestration/engines/run-context.ts';
import { apply } from './commands/apply.ts';
import { printDiff } from './commands/diff.ts';
import { askChoice, askText, editText } from './input.ts';
import type { GlobalOptions } from './terminal.ts';
import { tell } from './terminal.ts';

/** Something that takes a run to its next ending. */
export type RunCall = (controls: Controls & Pick<TaskOptions, 'onChoice'>) => Promise<FinishedRun>;

type Next = RunCall | number | undefined;

interface Action {
  label: string;
  /** Undefined goes back to the menu. */
  act(): Promise<Next>;
}

function asking(label: string, question: string, callFor: (text: string) => RunCall): Action {
  return {
    label,
    async act() {
      const text = await askText(question);
      return text === undefined ? undefined : callFor(text);
    },
  };
}

function approvalActions(project: Project, result: RunResult): Action[] {
  const { id, plan } = result;
  const answering =
    (decision: 'approve' | 'reject', more: AnswerOptions = {}): RunCall =>
    (controls) =>
      answerRun(project, id, decision, { ...more, resume: true, ...controls });
  const editing = (text: string): Action => ({
    label: 'Edit the plan, and approve that',
    async act() {
      const edited = await editText(text);
      if (edited?.trim()) return answering('approve', { plan: edited });
      tell('The plan was left as it is.');
      return undefined;
    },
  });
  return [
    { label: 'Approve', act: async () => answering('approve') },
    ...(plan && awaitsPlanApproval(result) ? [editing(formatPlan(plan))] : []),
    asking('Reject with a note', 'What must change?', (note) => answering('reject', { note })),
  ];
}

function actionsAfter(project: Project, result: FinishedRun, options: GlobalOptions): Action[] {
  const { id, status, commit, failure, waitsFor, answer } = result;
  const diff = { label: 'Show the diff', act: () => printDiff(project, id, options).then(() => undefined) };
  const diffs = commit ? [diff] : [];
  if (waitsFor === 'approval') return [...approvalActions(project, result), ...diffs];
  if (status === 'waiting' && failure?.kind === 'blocked') {
    const resuming =
      (note?: string): RunCall =>
      (controls) =>
        resumeRun(project, id, { note, ...controls });
    return [
      asking(
        isPaused(result) ? 'Add a note, and go on' : 'Answer, and go on',
        'What should the executor know?',
        resuming,
      ),
      { label: 'Go on', act: async () => resuming() },
      ...diffs,
    ];
  }
  if (!hasEnded(result)) return [];
  const followUp = asking(
    answer ? 'Follow up' : 'Ask for changes',
    'What should the team do next?',
    (text) => (controls) => continueRun(project, id, { text, ...controls }),
  );
  const closeGaps: Action = {
    label: 'Have the gaps in the tests closed',
    act: async () => (controls) => continueRun(project, id, { text: CLOSE_THE_GAPS, ...controls }),
  };
  const canApply = status === 'verified' && !result.pullRequest;
  return [
    ...diffs,
    followUp,
    ...(hasGaps(result) ? [closeGaps] : []),
    ...(canApply ? [{ label: 'Apply it to the current branch', act: () => apply(id, { C: options.C }) }] : []),
  ];
}

/** Undefined if the user leaves the run as it is. */
export async function askWhatNext(project: Project, result: FinishedRun, options: GlobalOptions): Promise<Next> {
  const actions = actionsAfter(project, result, options);
  const leave = hasEnded(result) ? (result.branch ? 'Leave it on its branch' : 'Stop here') : 'Leave it waiting';
  const labels = [leave, ...actions.map(({ label }) => label)];
  while (actions.length > 0) {
    const label = await askChoice('What now?', labels);
    const chosen = actions.find((action) => action.label === label);
    const next = await chosen?.act();
    if (!chosen || next !== undefined) return next;
  }
  return undefined;
}
