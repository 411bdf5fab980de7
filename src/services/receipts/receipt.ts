import { clip } from '../../base/text/clip.ts';
import type { Approval } from '../../core/approvals.ts';
import type { Success } from '../../core/ending.ts';
import { proofOf } from '../../core/evidence.ts';
import type { Evidence } from '../../core/schemas/evidence.ts';
import type { RunResult } from '../../core/schemas/run.ts';
import type { RunSpec } from '../config/run-spec.ts';
import type { Config } from '../config/schema.ts';
import type { Receipt } from './schema.ts';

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
  const { gapsToApprove: approvedGaps, ...seen } = evidence;
  return {
    format: 1,
    tree,
    base,
    settings: { setup, checks, knownFailures, testFiles },
    ...seen,
    approvedGaps,
    ...proofOf(evidence),
    approvedTests: Object.fromEntries(
      evidence.testChanges.flatMap(({ file, tests }) => (tests ? [[file, tests]] : [])),
    ),
    testChangesApprovedBy: config.testChanges,
    at: new Date().toISOString(),
  };
}

export function receiptOfRun({ facts }: Success, spec: RunSpec, result: RunResult): Receipt {
  const { steps, spend, attention, notChecked } = result;
  const { work, evidence, plan, reviews = [], dissent } = facts;
  if (!evidence) throw new Error('Only checked work gets a receipt');
  const agents = steps.flatMap(({ phase, agent, model, outcome }) =>
    agent && outcome === 'passed' ? { phase, agent, model } : [],
  );
  return {
    ...checkedPart({ ...work, evidence }, spec.config),
    ...(spec.check?.approved.length ? { testChangesApprovedBy: 'person' } : {}),
    run: spec.id,
    task: clip(spec.task, 20_000),
    plan,
    agents: [...new Map(agents.map((entry) => [JSON.stringify(entry), entry])).values()],
    reviews,
    dissent,
    heldTests: work.heldTests?.map(({ file, by }) => ({ file, by })),
    attention,
    spend,
    notChecked,
  };
}

export function receiptOfMerge(judged: Judged, config: Config, task: string): Receipt {
  const notChecked = [...judged.evidence.notChecked, 'The merged tree was tested, but no reviewer saw it as a whole.'];
  return { ...checkedPart(judged, config), run: null, task, agents: [], reviews: [], notChecked };
}

export function approvalsIn({ testChanges, approvedTests }: Receipt): Approval[] {
  return testChanges.map((file) => ({ file, tests: approvedTests?.[file] }));
}
