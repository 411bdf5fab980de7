import { expect, test } from 'vitest';
import { parsePlan } from '../../../src/base/text/parse-plan.ts';
import { formatPlan } from '../../../src/base/text/plan.ts';

test('a plan that is printed reads back the same', () => {
  const plan = {
    summary: 'Bound it.',
    steps: ['Wrap it\n   - in Math.min', 'Run:\n```yaml\n- a\n1. b\n```'],
    acceptance: ['50 gives 10'],
  };
  expect(parsePlan(formatPlan(plan))).toMatchObject(plan);
});

test.each([
  ['Just do it.\nQuickly.', { summary: '', steps: ['Just do it.\nQuickly.'], acceptance: [] }],
  ['\r\n- one\r\n\r\nA remark.\r\n* two\r\n', { summary: '', steps: ['one\n\nA remark.', 'two'], acceptance: [] }],
  ['1) one\n## DONE WHEN\nit works', { summary: '', steps: ['one'], acceptance: ['it works'] }],
])('nothing of %j is lost', (text, plan) => {
  expect(parsePlan(text)).toMatchObject(plan);
});

test("agents get a person's plan as it was written", () => {
  const text = 'Use this:\n\n```yaml\n- name: a\n- name: b\n```\n\n* one\n\n~~~\nDone when:\n~~~';
  expect(parsePlan(text)).toMatchObject({ steps: ['one\n\n~~~\nDone when:\n~~~'], acceptance: [] });
  expect(formatPlan(parsePlan(text))).toBe(text);
});
