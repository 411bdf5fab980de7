import { expect, test } from 'vitest';
import { formatPlan, parsePlan } from '../../../src/base/text/plan.ts';

test('a plan that is printed reads back the same', () => {
  const plan = { summary: 'Bound it.', steps: ['Wrap it\n   - in Math.min', 'Test it'], acceptance: ['50 gives 10'] };
  expect(parsePlan(formatPlan(plan))).toEqual(plan);
});

test.each([
  ['Just do it.\nQuickly.', { summary: '', steps: ['Just do it.\nQuickly.'], acceptance: [] }],
  ['\r\n- one\r\n\r\nA remark.\r\n* two\r\n', { summary: '', steps: ['one\n\nA remark.', 'two'], acceptance: [] }],
  ['1) one\n## DONE WHEN\nit works', { summary: '', steps: ['one'], acceptance: ['it works'] }],
])('nothing of %j is lost', (text, plan) => {
  expect(parsePlan(text)).toEqual(plan);
});
