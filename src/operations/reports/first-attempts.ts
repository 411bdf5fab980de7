import type { Verdict } from '../../base/store/runs.ts';
import { asksForAnswer } from '../../core/intent.ts';
import type { FailureKind } from '../../core/outcome.ts';
import type { Project } from '../../orchestration/project/project.ts';

/** A question, a limit, the machine or another task's landing says nothing about the work. */
const NOT_THE_BUILDERS: (FailureKind | null)[] = [
  'blocked',
  'budget',
  'rate_limit',
  'auth',
  'no_worker',
  'environment',
  'conflict',
];

export interface FirstAttempts {
  agent: string;
  runs: number;
  verifiedAtFirstAttempt: number;
}

/** Undefined where the run shows nothing about a builder, as when only its reviewer broke. */
function firstAttemptOf(all: Verdict[]): { agent: string; isGood: boolean } | undefined {
  const counted = all.filter(({ kind }) => !NOT_THE_BUILDERS.includes(kind));
  const first = counted.find(({ builds }) => builds);
  if (!first?.agent || (first.status === 'failed' && asksForAnswer(first.intent))) return undefined;
  const verdicts = counted.slice(counted.indexOf(first));
  const lastBuild = verdicts.findLastIndex(({ builds }) => builds);
  // A rejection after the last build of a verified run came from a panel's member who was outvoted.
  const judged = first.status === 'verified' ? verdicts.slice(0, lastBuild + 1) : verdicts;
  const hadSetback = judged.some(({ builds, outcome }) => outcome === 'rejected' || (builds && outcome === 'failed'));
  return hadSetback || first.status === 'verified' ? { agent: first.agent, isGood: !hadSetback } : undefined;
}

/** Runs by the agent that built first. Races are left out, since their losers are stopped and not judged. */
export function firstAttempts({ runs }: Project, since: number): FirstAttempts[] {
  const byRun = new Map<string, Verdict[]>();
  for (const verdict of runs.verdictsSince(since)) byRun.set(verdict.run, [...(byRun.get(verdict.run) ?? []), verdict]);
  const byAgent = new Map<string, FirstAttempts>();
  for (const { agent, isGood } of [...byRun.values()].flatMap((verdicts) => firstAttemptOf(verdicts) ?? [])) {
    const tally = byAgent.get(agent) ?? { agent, runs: 0, verifiedAtFirstAttempt: 0 };
    tally.runs += 1;
    tally.verifiedAtFirstAttempt += Number(isGood);
    byAgent.set(agent, tally);
  }
  return [...byAgent.values()].sort((one, other) => other.runs - one.runs);
}
