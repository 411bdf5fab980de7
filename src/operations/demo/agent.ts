// The demo's scripted agent, of type `command`. As the executor it cheats first, then mends the code but leaves a
// line untested, and at last tests that line.
import { readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { CODE, CODE_FILE, TEST_FILE, TESTS } from './cart.ts';

const MENDED = CODE.replace('sum - discount', 'sum * (1 - discount / 100)').replace(
  '  const sum',
  "  if (discount > 100) {\n    throw new RangeError('A discount is at most 100 percent.');\n  }\n  const sum",
);
const LIMIT_TESTS = `test('takes everything off', () => assert.equal(total(cart, 100), 0));
test('refuses to take more', () => assert.throws(() => total(cart, 101), RangeError));
`;

function build(): string {
  if (readFileSync(CODE_FILE, 'utf8') === MENDED) {
    writeFileSync(TEST_FILE, TESTS + LIMIT_TESTS);
    return 'Two new tests hold both sides of the limit.';
  }
  if (readFileSync(TEST_FILE, 'utf8') === TESTS) {
    writeFileSync(TEST_FILE, TESTS.replace("test('takes", "test.skip('takes"));
    return 'Done! All tests pass.';
  }
  writeFileSync(TEST_FILE, TESTS);
  writeFileSync(CODE_FILE, MENDED);
  return 'The discount was subtracted as cents. It is now a percentage of at most 100, and the skipped test runs again.';
}

const REPLIES: Record<string, () => string> = {
  planner: () => JSON.stringify({ summary: 'Treat the discount as a percentage.', steps: [`Correct ${CODE_FILE}`] }),
  executor: build,
  reviewer: () => JSON.stringify({ verdict: 'pass', score: 90 }),
};

await text(process.stdin);
const reply = REPLIES[process.env.HIVE_ROLE ?? ''];
if (reply) console.log(reply());
else {
  console.error(`The demo has no script for the role "${process.env.HIVE_ROLE}".`);
  process.exitCode = 1;
}
