import type { HeldTest, Work } from './schemas/facts.ts';

export function withHeldTests(work: Work, more: HeldTest[]): Work {
  const all = [...(work.heldTests ?? []), ...more];
  const heldTests = all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
  return heldTests.length > 0 ? { ...work, heldTests } : work;
}
