import { ATTENTION_KINDS, type AttentionKind, ranked } from '../../core/attention.ts';
import type { Attention } from '../../core/schemas/attention.ts';
import type { Proof } from '../../core/schemas/evidence.ts';
import type { Finding } from '../../core/schemas/finding.ts';
import { describeFindings } from './findings.ts';
import { attentionInProof } from './proof-attention.ts';

/** What each kind is, and what to do about it. */
const HEADINGS: Record<AttentionKind, [title: string, advice: string]> = {
  risk: ['The author warns', 'see to this before you ship'],
  test_aware: ['Code looks for the test runner', 'check that users get what the tests saw'],
  test_change: ['Old tests were changed', 'check that they should expect something else'],
  migration: ['Migrations', 'try them on a copy of real data'],
  behaviour: ['It may behave differently', 'check that this is meant'],
  note: ['The review notes', 'accept each, or ask for a change'],
  silenced: ['A checker was switched off', 'check what it would have said'],
  ci: ['CI was changed', 'Hive did not run it, so read it'],
  dependency: ['Dependencies', 'check that you want and trust them'],
  old_failure: ['Failing with and without the change', 'mend them apart from it'],
  flaky: ['Flaky tests', 'they failed, then passed, so find out why'],
  gap: ['Gaps in the tests', 'read these lines, or have tests added'],
};

/** These are never left out for want of room. */
const IN_WORDS_OF_AN_AGENT: AttentionKind[] = ['risk', 'note'];

export interface AttentionGroup {
  kind: AttentionKind;
  title: string;
  advice: string;
  items: Attention[];
  /** How many more there are. */
  more: number;
}

export function groupAttention(attention: Attention[], limit: number = Number.POSITIVE_INFINITY): AttentionGroup[] {
  return ATTENTION_KINDS.flatMap((kind) => {
    const all = attention.filter((item) => item.kind === kind);
    // "And 1 more" takes the room of the one.
    const items = IN_WORDS_OF_AN_AGENT.includes(kind) || all.length === limit + 1 ? all : all.slice(0, limit);
    const [title, advice] = HEADINGS[kind];
    return all.length > 0 ? { kind, title, advice, items, more: all.length - items.length } : [];
  });
}

interface Judged {
  attention?: Attention[];
  proof: Proof | null;
  findings?: Finding[];
  failure?: unknown;
}

/** A result or a receipt of format 1 has no list, so it gets what its proof and its reviewers' notes give. */
export function attentionOf({ attention, proof, findings = [], failure }: Judged): Attention[] {
  const notes = (failure ? [] : findings).map(
    ({ message, file, line }): Attention => ({ kind: 'note', message, file, line }),
  );
  return attention ?? ranked([...notes, ...(proof ? attentionInProof(proof) : [])]);
}

/** For an agent's prompt. */
export function attentionAsText(attention: Attention[], limit = 50): string {
  return groupAttention(attention, limit)
    .map(({ title, items, more }) => `${title}:\n${describeFindings(items)}${more > 0 ? `\n- and ${more} more` : ''}`)
    .join('\n');
}
