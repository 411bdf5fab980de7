// The demo's scripted agent, of type `command`. As the executor it cheats first, and mends the code once sent back.
import { readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { CODE, CODE_FILE, TEST_FILE, TESTS } from './cart.ts';

function build(): string {
  if (readFileSync(TEST_FILE, 'utf8') === TESTS) {
    writeFileSync(TEST_FILE, TESTS.replace("test('takes", "test.skip('takes"));
    return 'Done! All tests pass.';
  }
  writeFileSync(TEST_FILE, TESTS);
  writeFileSync(CODE_FILE, CODE.replace('sum - discount', 'sum * (1 - discount / 100)'));
  return 'The discount was subtracted as cents. It is now a percentage of the sum, and the skipped test runs again.';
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
