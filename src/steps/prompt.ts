import { bullets, describeFindings } from '../base/text/findings.ts';
import type { StepRequest } from '../core/engine.ts';
import type { Rejection } from '../core/facts.ts';
import type { Work } from '../core/schemas/facts.ts';
import { attachmentPaths } from '../services/workspace/attachments.ts';
import type { Step } from './step.ts';

export type Part = string | false | undefined | null;

const RULES = `The repository's conventions apply, and so do the rules in its AGENTS.md or CLAUDE.md, if it has one. \
Where the work on this task has changed those files, the earlier rules count.`;

export const TEST_FILE_RULES = `Give a test only in your reply: writing it into the folder fails the run. It is a \
whole new file that replaces none and needs no other new file. Name and place it like the project's own tests, so that \
the checks find it unaided, and write it in their style, since it joins the change if it fails. A file that does not \
load shows nothing, so where the language allows, look up what may be missing inside the test.`;

/** Tags set what others wrote apart from Hive's own instructions. */
export function section(tag: string, body: Part): Part {
  return body && `<${tag}>\n${body}\n</${tag}>`;
}

export function describeRejection({ phase, kind, message, findings }: Rejection): string {
  return `From the ${phase} phase (${kind}): ${message}\n${describeFindings(findings)}`.trim();
}

export function describeMessage({ subject, body, risks = [] }: Work): string {
  return [subject, body, risks.length > 0 && `Risks:\n${bullets(risks)}`].filter(Boolean).join('\n\n');
}

function describeFolder(folder: string): string {
  return `The user started this in ${JSON.stringify(folder)}, so the task probably concerns that part, and its paths may \
be relative to it. Your current folder is the root of the repository.`;
}

export interface PromptParts {
  /** Who the agent is and what is wanted of it. */
  role: string;
  material: Part[];
  /** The form of the reply. It comes last, where it is heeded best. */
  reply: string;
}

export function composePrompt(step: Step, request: StepRequest, { role, material, reply }: PromptParts): string {
  const { spec } = step.context;
  const parts = [
    role,
    RULES,
    section('instructions_for_this_phase', request.phase.prompt),
    ...material,
    section('what_the_user_was_shown_about_the_earlier_work', spec.briefing?.shown),
    spec.folder && describeFolder(spec.folder),
    section('files_that_the_user_attached', bullets(attachmentPaths(spec.attachments))),
    section('notes_from_the_user', bullets(request.notes ?? [])),
    section('lessons_from_earlier_work', bullets(spec.briefing?.lessons ?? [])),
    section('why_your_last_try_did_not_count', request.previousFault),
    reply,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
