import { expect, test } from 'vitest';
import { describeFindings } from '../../../src/base/text/findings.ts';

const FRAMES = Array.from({ length: 6 }, (_, n) => `    at step${n} (src/a/rather/long/path/module.js:${n}:1)`).join(
  '\n',
);

test('a traceback that many tests share is given once, and what differs stays', () => {
  const text = describeFindings(
    Array.from({ length: 11 }, (_, n) => ({ message: `"test ${n}" fails.\n${FRAMES}\nError: value ${n}` })),
  );
  expect(text.match(/at step5/g)).toHaveLength(1);
  expect(text.match(/at step0 .*\n\[… and the same 5 lines as above …\]\nError: value \d+/g)).toHaveLength(10);
  expect(text.match(/"test \d+" fails/g)).toHaveLength(11);
});

test('a short repeat stays', () => {
  const message = 'Not equal:\n+ actual\n- expected\n+ 1\n- 2';
  expect(describeFindings([{ message }, { message }])).toBe(`- ${message}\n- ${message}`);
});

test.each([
  (n) => `TypeError: rows is undefined\n${FRAMES.replaceAll(':1)', `:${n})`)}`,
  (n) => `def test_${n}():\n${'>   total(cart)\n'.repeat(n + 10)}E   TypeError: rows is undefined`,
])('failures with one cause give it once, whatever leads to it', (error) => {
  const text = describeFindings(Array.from({ length: 9 }, (_, n) => ({ message: `"test ${n}" fails.\n${error(n)}` })));
  expect(text.match(/rows is undefined/g)).toHaveLength(1);
  expect(text).toContain('- "test 8" fails. [the same error as: "test 0" fails.]');
});
