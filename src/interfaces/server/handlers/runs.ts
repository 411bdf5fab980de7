import { checkChange } from '../../../operations/check/check.ts';
import { compareCommand } from '../../../operations/compare.ts';
import { previewApply } from '../../../operations/history/branch.ts';
import { diffOfRun, fileOfRun } from '../../../operations/history/diff.ts';
import { pieceOfLog } from '../../../operations/history/logs.ts';
import { describeRun, followRun, listRuns, showRun } from '../../../operations/history/runs.ts';
import { applyRun } from '../../../operations/runs/apply.ts';
import { cancelRun } from '../../../operations/runs/cancel.ts';
import { continueRun } from '../../../operations/runs/follow-up.ts';
import { answerRun, resumeRun } from '../../../operations/runs/resume.ts';
import { runTask } from '../../../operations/runs/start.ts';
import { pauseRun, tellRun } from '../../../operations/runs/steer.ts';
import type { Attachment } from '../../../services/workspace/attachments.ts';
import { startPreview, stopPreview } from '../previews.ts';
import type { Handlers } from './handler.ts';
import { pageOf } from './handler.ts';

const MAX_DIFF_CHARACTERS = 2_000_000;
const MAX_LOG_BYTES = 256 * 1024;

/** Ends a piece after a whole line where it can. */
function pieceOf(text: string, from: number, limit: number): { piece: string; next: number } {
  const lineEnd = text.lastIndexOf('\n', from + limit - 1) + 1;
  const next = from + limit >= text.length ? text.length : lineEnd > from ? lineEnd : from + limit;
  return { piece: text.slice(from, next), next };
}

function decoded(attachments: { name: string; base64: string }[] = []): Attachment[] {
  return attachments.map(({ name, base64 }) => ({ name, content: Buffer.from(base64, 'base64') }));
}

export const runHandlers = {
  listRuns: ({ project }, { limit, cursor, ...filter }) =>
    pageOf(listRuns(project, { ...filter, before: cursor, limit: limit + 1 }), limit),
  getRun: ({ project }, { id }) => describeRun(project, id),
  followRun: ({ project, background }, { id, after, wait }) =>
    followRun(project, id, { after, until: Date.now() + wait * 1000, signal: background.signal }),
  async getDiff({ project, maxPiece = MAX_DIFF_CHARACTERS }, { id, from, ...options }) {
    const { diff, ...sides } = await diffOfRun(project, id, options);
    const { piece, next } = pieceOf(diff, from, maxPiece);
    return { ...sides, diff: piece, cut: next < diff.length, next };
  },
  async getFile({ project, maxPiece = MAX_DIFF_CHARACTERS }, { id, commit, path, from }) {
    const text = await fileOfRun(project, id, commit, path);
    const { piece, next } = pieceOf(text ?? '', from, maxPiece);
    return { text: text === null ? null : piece, cut: next < (text?.length ?? 0), next };
  },
  startPreview: ({ project, background }, { id }) => startPreview(project, background, id),
  stopPreview: ({ background }) => stopPreview(background).then(() => ({})),
  previewApply: ({ project }, { id }) => previewApply(project, id),
  getLog: ({ project, maxPiece = MAX_LOG_BYTES }, { id, ...piece }) =>
    pieceOfLog(project, id, { ...piece, limit: maxPiece }),
  getReceipt: async ({ project }, { id }) => ({ receipt: (await showRun(project, id)).receipt }),

  startRun: ({ project, background }, { attachments, ...request }) =>
    background.launch((controls) => runTask(project, { ...request, attach: decoded(attachments), ...controls })),
  checkChange: ({ project, background }, request) =>
    background.launch((controls) => checkChange(project, { ...request, ...controls })),
  compareCommand: ({ project, background, isAgent }, request) =>
    background.track((signal) => compareCommand(project, { ...request, signal }, { isAgent })),
  continueRun: ({ project, background }, { id, attachments, ...request }) =>
    background.launch((controls) =>
      continueRun(project, id, { ...request, attach: decoded(attachments), ...controls }),
    ),
  resumeRun: ({ project, background }, { id, ...said }) =>
    background.launch((controls) => resumeRun(project, id, { ...said, ...controls })),
  approveRun: ({ project, background }, { id, ...answer }) =>
    background.launch((controls) => answerRun(project, id, 'approve', { ...answer, ...controls })),
  rejectRun: ({ project, background }, { id, ...answer }) =>
    background.launch((controls) => answerRun(project, id, 'reject', { ...answer, ...controls })),
  tellRun: ({ project }, { id, text, now }) => tellRun(project, id, text, now),
  pauseRun: ({ project }, { id }) => pauseRun(project, id),
  cancelRun: ({ project, background }, { id }) => background.track(() => cancelRun(project, id)),

  async applyRun({ project, background }, { id, ...options }) {
    const result = await background.track((signal) => applyRun(project, id, { ...options, signal }));
    return result.applied ? result : { ...result, ...result.failure };
  },
} satisfies Partial<Handlers>;
