import * as z from 'zod';
import { clip } from '../../base/text/clip.ts';
import type { Success } from '../../core/ending.ts';
import type { Evidence } from '../../core/evidence.ts';
import type { RunResult } from '../../core/result.ts';
import type { RunSpec } from '../config/run-spec.ts';
import type { Config } from '../config/schema.ts';
import { checkSettings } from '../proof/settings.ts';

const texts = z.array(z.string());
export const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const finding = z.object({ message: z.string(), file: z.string().optional(), line: z.number().optional() });
export const planSchema = z.object({ summary: z.string(), steps: texts, acceptance: texts });
export const checkResult = z.object({
  name: z.string(),
  command: z.string(),
  exitCode: z.number(),
  counts: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).nullable(),
  knownFailures: texts,
  flaky: texts,
});

/** A receipt may come from someone else's clone, so it is read through this. */
export const receiptSchema = z.object({
  format: z.literal(1),
  tree: sha,
  base: sha,
  /** Null for a merge of work that has receipts of its own. */
  run: z.string().nullable(),
  task: z.string(),
  plan: planSchema.optional(),
  agents: z.array(z.object({ phase: z.string(), agent: z.string(), model: z.string().optional() })),
  settings: z.object({
    setup: z.string().optional(),
    checks: z.record(z.string(), checkSettings).optional(),
    knownFailures: texts,
    testFiles: texts,
  }),
  checks: z.array(checkResult),
  redToGreen: texts,
  testChanges: texts,
  testChangesApprovedBy: z.string(),
  reviews: z.array(z.object({ agent: z.string(), score: z.number(), findings: z.array(finding) })),
  spend: z
    .object({
      calls: z.number(),
      cost: z.number().nullable(),
      tokens: z.number().nullable(),
      callsOfUnknownCost: z.number(),
    })
    .optional(),
  notChecked: texts,
  at: z.string(),
});

export type Receipt = z.infer<typeof receiptSchema>;

export interface Judged {
  tree: string;
  base: string;
  evidence: Evidence;
}

function checkedPart(
  { tree, base, evidence }: Judged,
  config: Config,
): Omit<Receipt, 'run' | 'task' | 'agents' | 'reviews'> {
  const { setup, checks, knownFailures, testFiles } = config;
  return {
    format: 1,
    tree,
    base,
    settings: { setup, checks, knownFailures, testFiles },
    checks: evidence.checks,
    redToGreen: evidence.redToGreen,
    testChanges: evidence.testChanges.map(({ file }) => file),
    testChangesApprovedBy: config.testChanges,
    notChecked: evidence.notChecked,
    at: new Date().toISOString(),
  };
}

export function receiptOfRun({ facts }: Success, spec: RunSpec, { steps, spend, notChecked }: RunResult): Receipt {
  const { work, evidence, plan, reviews = [] } = facts;
  if (!evidence) throw new Error('Only checked work gets a receipt');
  const agents = steps.flatMap(({ phase, agent, model, outcome }) =>
    agent && outcome === 'passed' ? { phase, agent, model } : [],
  );
  return {
    ...checkedPart({ ...work, evidence }, spec.config),
    run: spec.id,
    task: clip(spec.task, 20_000),
    plan,
    agents: [...new Map(agents.map((entry) => [JSON.stringify(entry), entry])).values()],
    reviews,
    spend,
    notChecked,
  };
}

export function receiptOfMerge(judged: Judged, config: Config, task: string): Receipt {
  const notChecked = [...judged.evidence.notChecked, 'The merged tree was tested, but no reviewer saw it as a whole.'];
  return { ...checkedPart(judged, config), run: null, task, agents: [], reviews: [], notChecked };
}
