/** The weightiest first. */
export const ATTENTION_KINDS = [
  'risk',
  'test_aware',
  'test_change',
  'migration',
  'behaviour',
  'note',
  'silenced',
  'ci',
  'dependency',
  'old_failure',
  'flaky',
  'gap',
] as const;

export type AttentionKind = (typeof ATTENTION_KINDS)[number];

/** The follow-up that every interface offers for a change with gaps. Its agents get the gaps themselves. */
export const CLOSE_THE_GAPS = 'Add tests that close the gaps';

/** The weightiest first, and nothing twice. */
export function ranked<Item extends { kind: AttentionKind }>(items: Item[]): Item[] {
  const distinct = [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  return ATTENTION_KINDS.flatMap((kind) => distinct.filter((item) => item.kind === kind));
}

export function hasGaps({ attention = [] }: { attention?: { kind: AttentionKind }[] }): boolean {
  return attention.some(({ kind }) => kind === 'gap');
}
