import { posix } from 'node:path';
import * as z from 'zod';
import { FINDING_KINDS } from '../core/schemas/finding.ts';
import { isProbePath } from '../services/probes/files.ts';
import { testInReply } from './held-tests.ts';
import { nonEmpty, optionalList } from './reply.ts';

export const MAX_PROBES_A_ROUND = 8;
const MAX_PROBE_CHARACTERS = 20_000;

const path = z.string().transform((given) => posix.normalize(given));

const probe = z
  .object({
    name: nonEmpty.max(200),
    run: nonEmpty.refine((run) => !run.includes('\0'), 'holds a zero byte'),
    files: optionalList(
      z.object({
        path: path.refine(isProbePath, "must name a file inside the repository, from the repository's root"),
        content: z.string(),
      }),
    ),
  })
  .refine(
    ({ run, files }) => files.reduce((sum, { content }) => sum + content.length, run.length) <= MAX_PROBE_CHARACTERS,
    `is longer than ${MAX_PROBE_CHARACTERS} characters`,
  );

const finding = z.object({
  message: z.string(),
  file: z.string().optional().catch(undefined),
  line: z.number().optional().catch(undefined),
  kind: z.enum(FINDING_KINDS).optional().catch(undefined),
  probe: z.string().optional().catch(undefined),
  test: testInReply.optional(),
});

const verdict = z.object({
  verdict: z.enum(['pass', 'revise'], 'must be "pass" or "revise"'),
  score: z.number().min(0).max(100),
  summary: z.string().optional().catch(undefined),
  findings: optionalList(finding),
  approvedTestChanges: optionalList(path),
  approvedGaps: optionalList(path),
  acceptedFailures: optionalList(z.string()),
});

/** One object and no union, since providers enforce only a schema whose root is an object. */
const probesOrVerdict = verdict
  .partial({ verdict: true, score: true })
  .extend({ probes: optionalList(probe) })
  .superRefine((reply, context) => {
    if (reply.probes.length > 0) return;
    for (const key of ['verdict', 'score'] as const) {
      if (reply[key] === undefined)
        context.addIssue({ code: 'invalid_type', expected: 'nonoptional', path: [key], message: 'is missing' });
    }
  });

export type Verdict = z.infer<typeof verdict>;
export type ReplyFinding = z.infer<typeof finding>;
export type Reply = Partial<z.infer<typeof probesOrVerdict>>;

export function replySchema(mayProbe: boolean): z.ZodType<Reply> {
  return mayProbe ? probesOrVerdict : verdict;
}

export function isVerdict(reply: Reply): reply is Reply & Verdict {
  return reply.verdict !== undefined && reply.score !== undefined;
}
