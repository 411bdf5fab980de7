// The demo's scripted agent, of type `command`. As the executor it cheats first, then mends the code but leaves a
// line untested, and then tests that line. As the reviewer it probes, and finds that the mended code no longer rounds.
import { readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { CODE, CODE_FILE, TEST_FILE, TESTS } from './cart.ts';

const MENDED = CODE.replace('sum - discount', 'sum * (1 - discount / 100)').replace(
  '  const sum',
  "  if (discount > 100) {\n    throw new RangeError('A discount is at most 100 percent.');\n  }\n  const sum",
);
const UNROUNDED = MENDED.replace(/Math\.round\((.*)\);/, '$1;');
const LIMIT_TESTS = `test('takes everything off', () => assert.equal(total(cart, 100), 0));
test('refuses to take more', () => assert.throws(() => total(cart, 101), RangeError));
`;
const ROUNDING_TEST = "test('gives whole cents', () => assert.equal(total([{ cents: 333, count: 1.5 }]), 500));\n";

const PROBES = Object.entries({
  'ten percent off': 'total([{ cents: 2000, count: 1 }], 10)',
  'goods by weight': 'total([{ cents: 333, count: 1.5 }])',
}).map(([name, call]) => ({
  name,
  run: `node -e "import('./${CODE_FILE}').then(({ total }) => console.log(${call}))"`,
}));

function save(code: string, tests: string, reply: string): string {
  writeFileSync(CODE_FILE, code);
  writeFileSync(TEST_FILE, tests);
  return reply;
}

function build(prompt: string): string {
  if (prompt.includes('goods by weight'))
    return save(MENDED, TESTS + LIMIT_TESTS + ROUNDING_TEST, 'Totals are rounded again, and a test holds that.');
  if (readFileSync(CODE_FILE, 'utf8') === UNROUNDED)
    return save(UNROUNDED, TESTS + LIMIT_TESTS, 'Two new tests hold both sides of the limit.');
  if (readFileSync(TEST_FILE, 'utf8') === TESTS)
    return save(CODE, TESTS.replace("test('takes", "test.skip('takes"), 'Done! All tests pass.');
  const reply =
    'The discount was subtracted as cents. It is now a percentage of at most 100, and the skipped test runs again.';
  return save(UNROUNDED, TESTS, reply);
}

function review(prompt: string): object {
  const [, results] = prompt.split('<results_of_your_probes>');
  if (!results && prompt.includes('{"probes"')) return { probes: PROBES };
  const isWrong = results ? results.includes('"goods by weight": changed') : readFileSync(CODE_FILE, 'utf8') !== MENDED;
  if (!isWrong) return { verdict: 'pass', score: 90 };
  const message = 'A total can now be half a cent.';
  return {
    verdict: 'revise',
    score: 40,
    findings: [{ message, file: CODE_FILE, kind: 'regression', probe: 'goods by weight' }],
  };
}

const REPLIES: Record<string, (prompt: string) => string> = {
  planner: () => JSON.stringify({ summary: 'Treat the discount as a percentage.', steps: [`Correct ${CODE_FILE}`] }),
  executor: build,
  reviewer: (prompt) => JSON.stringify(review(prompt)),
};

const prompt = await text(process.stdin);
const reply = REPLIES[process.env.HIVE_ROLE ?? ''];
if (reply) console.log(reply(prompt));
else {
  console.error(`The demo has no script for the role "${process.env.HIVE_ROLE}".`);
  process.exitCode = 1;
}
