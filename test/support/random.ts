import fc from 'fast-check';

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed, count) {
  const numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: count });
  let next = 0;
  return () => numbers[next++ % numbers.length] / 1_000_000;
}
