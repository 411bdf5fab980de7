import { expect, test } from 'vitest';
import { briefOf } from '../../../src/base/text/brief.ts';
import { briefAsMarkdown } from '../../../src/base/text/brief-markdown.ts';
import { renderBrief } from '../../../src/interfaces/cli/views/brief.ts';

const PROOF = { redToGreen: [], testChanges: [] };
const brief = (proof, more = {}) =>
  briefOf({ status: 'checked', commit: 'c', notChecked: [], proof: { ...PROOF, ...proof }, ...more });

test.each([
  [{}, 'It passes the checks, and the tests as they were before it'],
  [{ testChanges: ['a.test.js'] }, 'It passes the checks, with 1 approved test change'],
  [{ oldFailures: ['a', 'b'], flaky: ['c'] }, 'It passes the checks, with 2 old failures and 1 flaky test'],
])('the headline for %j', (proof, headline) => {
  expect(brief(proof).headline).toBe(headline);
});

test('lines that ran are not called held when no mistake was tried', () => {
  expect(brief({ strength: 'partial', lines: { changed: 2, notRun: [] }, mutants: null }).proved.at(-1)).toBe(
    'The tests run 2 of 2 changed lines. Whether they would notice a mistake was not tried.',
  );
});

test('a brief cuts long lists of gaps, and never a risk', () => {
  const many = (kind) => Array.from({ length: 9 }, (_, n) => ({ kind, message: `${kind} ${n}` }));
  const text = renderBrief(brief({}, { attention: [...many('risk'), ...many('gap')] }), 'hive show x');
  expect([text.match(/risk \d/g).length, text.match(/gap \d/g).length]).toEqual([9, 3]);
  expect(text).toContain('and 6 more: hive show x');
});

test('a probe is shown before and after, as text', () => {
  const side = { exit: 0, output: '' };
  const behaviour = [{ name: 'total', before: side, after: side, changed: true, difference: '  a\n- 1\n+ <b>@all' }];
  expect(briefAsMarkdown('Hive', brief({ behaviour }))).toContain(
    '- total: changed (exit 0)<br>before: 1<br>after: \\<b\\>@&#8203;all',
  );
});
