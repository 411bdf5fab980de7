// The brief: what changed, what was proved and what needs a person. Every view shows these words.

import { describeCheck } from '../../core/evidence.ts';
import { describeStrength, NOTHING_TURNED_GREEN } from '../../core/gaps.ts';
import { isRejectionKind } from '../../core/outcome.ts';
import { nameOfPage } from '../../core/pages.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { RunResult, RunStatus } from '../../core/schemas/run.ts';
import { attentionOf } from './attention.ts';
import { firstLine } from './clip.ts';
import { count } from './count.ts';

export interface Brief {
  /** Follows the status. */
  headline: string;
  changed?: string;
  proved: string[];
  attention: Attention[];
  notChecked: string[];
}

const NAMES_SHOWN = 3;

const HEADLINES: Record<RunStatus, string> = {
  verified: 'It passed the checks and the review',
  checked: 'It passes the checks',
  answered: 'The answer was reviewed, and no code changed',
  unchanged: 'Nothing needed doing: the checks pass, and the reviewer agrees',
  completed: 'Every phase passed',
  unverified: 'It is not proved',
  cancelled: 'It was cancelled, and nothing is left running',
  interrupted: 'Its process died, or could not go on',
  failed: 'It failed',
  waiting: 'It waits',
  running: 'It has not ended yet',
};

/** All that a plain "it passed" would hide. */
function exceptionsIn({ proof, checks = [] }: RunResult): string[] {
  const counts = {
    'old failure': proof?.oldFailures?.length,
    'known failure': checks.flatMap(({ knownFailures }) => knownFailures).length,
    'flaky test': proof?.flaky?.length,
    'approved test change': proof?.testChanges.length,
  };
  return Object.entries(counts).flatMap(([noun, n]) => (n ? count(n, noun) : []));
}

function headlineOf(result: RunResult): string {
  const { status, failure, workflow } = result;
  if (failure?.needsApproval && workflow === 'check') return `It needs a person's approval (${failure.kind})`;
  if (failure && workflow === 'check' && isRejectionKind(failure.kind)) return `It does not pass (${failure.kind})`;
  if (failure)
    return `The ${failure.phase} phase ${status === 'waiting' ? 'waits' : 'stopped the run'} (${failure.kind})`;
  const exceptions = exceptionsIn(result);
  if (exceptions.length > 0) return `${HEADLINES[status]}, with ${new Intl.ListFormat('en').format(exceptions)}`;
  return status === 'checked' ? `${HEADLINES.checked}, and the tests as they were before it` : HEADLINES[status];
}

export function changeOf({ change, commit, branch, title }: RunResult): string | undefined {
  const size = change && `${count(change.files, 'file')}, +${change.additions} −${change.deletions}`;
  const what = change && change.subject !== title ? `${change.subject} (${size})` : size;
  return [what, branch && `${commit?.slice(0, 8)} on ${branch}`].filter(Boolean).join(', in ') || undefined;
}

function listed(label: string, names: string[] = []): string | false {
  const more = names.length > NAMES_SHOWN ? `; and ${names.length - NAMES_SHOWN} more` : '';
  return names.length > 0 && `${label}: ${names.slice(0, NAMES_SHOWN).join('; ')}${more}`;
}

/** What Hive saw of a change, or with a null `commit` of work that changed nothing. */
export function provedOf({
  proof,
  checks,
  reviews = [],
  commit,
}: Pick<RunResult, 'proof' | 'checks' | 'reviews' | 'commit'>): string[] {
  const isCode = commit && proof && checks?.length !== 0 && proof.strength !== 'no_code';
  const sentences = [
    // Flaky tests stand under what needs attention, and that only an exit code was seen under what was not checked.
    ...(checks ?? []).map((check) =>
      check.counts
        ? describeCheck({ ...check, flaky: proof?.flaky ? [] : check.flaky })
        : `${check.name} (${check.command}): exit ${check.exitCode}`,
    ),
    proof?.tests && proof.tests.ran < proof.tests.of && `Only ${proof.tests.ran} of ${proof.tests.of} tests ran.`,
    listed('Failed before, pass now', proof?.redToGreen) || (isCode && NOTHING_TURNED_GREEN),
    listed("The examiner's unseen tests pass", proof?.unseenTests),
    isCode && describeStrength(proof),
    listed(
      'The same before and after',
      proof?.behaviour?.flatMap(({ name, changed }) => (changed === false ? name : [])),
    ),
    listed(
      'The application runs, and these pages are as before',
      proof?.pages?.flatMap((page) =>
        page.changed === false && !page.obstacle && (page.status ?? 500) < 400 ? nameOfPage(page) : [],
      ),
    ),
    ...reviews.map(({ agent, score }) => `The reviewer, ${agent}, passed it with a score of ${score}.`),
  ];
  return sentences.flatMap((sentence) => (sentence ? firstLine(sentence, 400) : []));
}

export function briefOf(result: RunResult): Brief {
  return {
    headline: headlineOf(result),
    changed: changeOf(result),
    proved: provedOf(result),
    attention: attentionOf(result),
    notChecked: result.notChecked,
  };
}
