import { describeBehaviour, describeProbe } from '../base/text/behaviour.ts';
import { clip, firstLine } from '../base/text/clip.ts';
import { refuseUnapproved } from '../core/approvals.ts';
import type { Setback, StepOutcome, StepRequest } from '../core/engine.ts';
import type { Facts } from '../core/facts.ts';
import { withHeldTests } from '../core/held-tests.ts';
import { passed, type Rejected, rejected } from '../core/outcome.ts';
import type { Behaviour } from '../core/schemas/behaviour.ts';
import type { Finding } from '../core/schemas/finding.ts';
import type { RunSpec } from '../services/config/run-spec.ts';
import { consultWithProse } from './consult.ts';
import { hasRun, inspect, roundsLeft, runRound } from './inspect.ts';
import { reproduce, type TriedFinding } from './reproduce.ts';
import { diffOf } from './review-diff.ts';
import { reviewPrompts } from './review-prompt.ts';
import { isVerdict, type ReplyFinding, replySchema, type Verdict } from './review-reply.ts';
import type { Step } from './step.ts';
import { refuseGaps, unapprovedGaps } from './strict.ts';

const NO_FINDING = `The reviewer named no defect. Compare the work with each part of the task, mend what falls short, \
and say in your reply what you checked.`;
const OUTPUT_CHARACTERS = 1500;

function findingsOf(tried: TriedFinding[]): Finding[] {
  return tried.map(({ finding }) => finding);
}

function sendBack(headline: string, reasons: Finding[]): Rejected {
  if (!reasons[0]) return rejected('rejected', `${headline}.`, [{ message: NO_FINDING }]);
  return rejected('rejected', `${headline}: ${firstLine(reasons[0].message, 200)}`, reasons);
}

/** The probes that the findings name. Where they name none, any that showed a change may be the reason. */
function probesBehind(findings: ReplyFinding[], behaviour: Behaviour[]): Finding[] {
  const named = behaviour.filter(({ name }) => findings.some(({ probe }) => probe === name));
  const changed = behaviour.filter((each) => each.changed);
  return ([named, changed].find((list) => list.length > 0) ?? behaviour).map((each) => ({
    message: `${describeBehaviour(each, OUTPUT_CHARACTERS)}\nTo run it, from the root; leave its files out of the change:\n${describeProbe(each)}`,
  }));
}

function refuseTestChanges(
  spec: RunSpec,
  { evidence }: Facts,
  reply: Verdict,
  findings: Finding[],
): Rejected | undefined {
  const changed = spec.config.testChanges === 'reviewer' ? (evidence?.testChanges ?? []) : [];
  const approved = [...reply.approvedTestChanges, ...(spec.check?.approved ?? [])];
  return refuseUnapproved(
    changed,
    approved.map((file) => ({ file })),
    findings,
  );
}

/** In a run, the task may be to mend a test that was red already. */
function refuseOldFailures(
  { check }: RunSpec,
  { evidence, work }: Facts,
  reply: Verdict,
  findings: Finding[],
): Rejected | undefined {
  const accepted = work.offer === 'change' ? reply.acceptedFailures : [];
  const names = check ? [] : (evidence?.oldFailures ?? []).filter((name) => !accepted.includes(name));
  if (names.length === 0) return undefined;
  const failures = names.map((name) => ({
    message: `"${name}" fails, as it did before the change. Mend it if the task asks for that. Otherwise say why it does not.`,
  }));
  const message = `Tests still fail, and the reviewer did not accept that: ${clip(names.join('; '), 300)}`;
  return { ...rejected('check_failed', message, [...failures, ...findings]), baseIsRed: true };
}

function refuseWork(
  request: StepRequest,
  headline: string,
  summary: string,
  tried: TriedFinding[],
  standing: Finding[],
): Rejected {
  if (tried.length === 0) return sendBack(headline, summary ? [{ message: summary }] : []);
  const isGround = ({ finding, result, probe }: TriedFinding): boolean =>
    finding.kind !== 'sibling' && (!result || (result === 'not run' && probe !== undefined));
  if (request.unreproduced || tried.some(isGround))
    return sendBack(headline, standing.length > 0 ? standing : findingsOf(tried));
  const message = 'No finding was reproduced or concerns the task, so the reviewer is asked again.';
  return { ...rejected('rejected', message, findingsOf(tried)), unreproduced: true };
}

/** Undefined if the verdict passes the work. */
function refusalOf(
  spec: RunSpec,
  request: StepRequest,
  reply: Verdict,
  summary: string,
  tried: TriedFinding[],
): (Rejected & Setback) | undefined {
  const { facts } = request;
  const { verdict, score } = reply;
  // The executor gets the reproduced findings first, and none that a passing test has refuted.
  const reproduced = tried.filter(({ held }) => held);
  const others = tried.filter(
    ({ held, result, finding }) => !held && result !== 'passes' && finding.kind !== 'sibling',
  );
  const standing = findingsOf([...reproduced, ...others]);
  const tampering = refuseTestChanges(spec, facts, reply, standing);
  if (reproduced.length > 0) {
    const tests = reproduced.flatMap(({ held }) => held ?? []);
    return {
      ...(tampering ?? sendBack('Hive reproduced a finding', standing)),
      work: withHeldTests(facts.work, tests),
    };
  }
  if (tampering) return tampering;
  const { minScore } = spec.config.limits;
  if (verdict === 'revise') return refuseWork(request, `Sent back with a score of ${score}`, summary, tried, standing);
  if (score < minScore)
    return refuseWork(request, `The score of ${score} is under ${minScore}`, summary, tried, standing);
  const gaps = facts.evidence?.gapsToApprove ? unapprovedGaps(spec, facts.evidence, reply.approvedGaps) : [];
  if (gaps.length > 0) return refuseGaps(gaps, standing);
  return refuseOldFailures(spec, facts, reply, standing);
}

/** One call of a reviewer. It ends in a verdict, or in a round of probes after which the interpreter calls it again. */
export async function review(step: Step, request: StepRequest): Promise<StepOutcome<'review'>> {
  const { spec, repository } = step.context;
  const diff = await diffOf(repository.root, request.facts.work);
  const inspection = await inspect(step, request);
  const prompts = await reviewPrompts(step, request, diff.text, inspection);
  const answer = await consultWithProse(step, request, prompts, replySchema(roundsLeft(step, request) > 0));
  if (answer.outcome !== 'passed') return answer;
  const { value: reply, prose, conversation } = answer.value;
  const { probes = [] } = reply;
  // A verdict that comes with a new probe was given without its result.
  if (!isVerdict(reply) || !probes.every((each) => hasRun(inspection, each))) {
    const notes = prose || (reply.summary ?? '');
    return passed({
      reviews: [],
      probing: await runRound(step, request, inspection, { probes, prose: notes, conversation }),
    });
  }

  const summary = clip(reply.summary?.trim() || prose, 8000);
  const tried = await reproduce(step, request, reply.findings);
  const refusal = refusalOf(spec, request, reply, summary, tried);
  if (refusal) {
    const isFaulted = refusal.kind === 'rejected' || reply.verdict === 'revise';
    const shown = isFaulted && !refusal.unreproduced ? probesBehind(reply.findings, inspection.behaviour) : [];
    return { ...refusal, findings: [...refusal.findings, ...shown], inspections: [inspection] };
  }
  const passing = {
    agent: request.agent ?? '',
    score: reply.score,
    findings: findingsOf(tried),
    sawCutDiff: diff.isCut,
  };
  return passed({ reviews: [{ ...passing, summary: clip(summary, 1000) || undefined }], inspections: [inspection] });
}
