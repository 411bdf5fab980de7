import { awaitingApproval } from '../core/approvals.ts';
import type { Facts } from '../core/facts.ts';
import { GAPS, gapsOf } from '../core/gaps.ts';
import type { Rejected } from '../core/outcome.ts';
import { type Outcome, passed, rejected } from '../core/outcome.ts';
import type { Evidence } from '../core/schemas/evidence.ts';
import type { Finding } from '../core/schemas/finding.ts';
import { phasesOf } from '../core/workflow.ts';
import type { RunSpec } from '../services/config/run-spec.ts';

export function refuseGaps(gaps: Finding[], others: Finding[] = []): Rejected {
  return { ...awaitingApproval('unproven', `${GAPS}, and nobody approved that.`, gaps, others), code: 'gaps' };
}

/** The gaps in the files that neither the user nor `approved` names. */
export function unapprovedGaps({ check }: RunSpec, evidence: Evidence, approved: string[] = []): Finding[] {
  return gapsOf(evidence)
    .filter(({ file }) => !approved.includes(file) && !check?.approvedGaps?.includes(file))
    .map(({ file, line, message }) => ({ file, line, message }));
}

/** Under `strict` gaps go back to the executor once. Those that stay need the reviewer's approval, or the user's. */
export function judgeGaps(spec: RunSpec, { rejections }: Facts, evidence: Evidence): Outcome<Evidence> {
  const gapsToApprove = spec.config.strict ? [...new Set(gapsOf(evidence).map(({ file }) => file))] : [];
  if (gapsToApprove.length === 0) return passed(evidence);
  const actions = phasesOf(spec.workflow).map(({ action }) => action);
  const gaps = unapprovedGaps(spec, evidence);
  // With no revision left, sending the work back would end a run that the reviewer may still approve.
  const canGoBack = actions.includes('build') && rejections.length < spec.config.limits.revisions;
  if (canGoBack && !rejections.some(({ code }) => code === 'gaps'))
    return { ...rejected('unproven', `${GAPS}.`, gaps), code: 'gaps' };
  if (gaps.length > 0 && !actions.includes('review')) return refuseGaps(gaps);
  return passed({ ...evidence, gapsToApprove });
}
