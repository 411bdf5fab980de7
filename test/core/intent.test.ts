import { expect, test } from 'vitest';
import { readIntent } from '../../src/core/intent.ts';

test.each([
  ['Make sum() handle negative numbers', 'coding'],
  ['Design and implement a cache', 'coding'],
  ['Review the parser, then fix what you find', 'coding'],
  ['Add a preview of the plan', 'coding'],
  ['Fix the review page', 'coding'],
  ['Review page crashes on save', 'coding'],
  ['planet.js returns NaN', 'coding'],
  ['review.js returns NaN', 'coding'],
  ['The architecture diagram is stale', 'coding'],
  ['Refactor the parser', 'refactor'],
  ['Please rename foo to bar', 'refactor'],
  ['Review src/sum.js for security problems', 'review'],
  ['Can you REVIEW the fix in "add user"?', 'review'],
  ['Review the add and remove functions', 'review'],
  ['Explain the create, update and delete endpoints', 'research'],
  ['Review the add and remove functions and fix them', 'coding'],
  ['Review the fix and add handlers for the rest', 'coding'],
  ['Write a plan for the migration', 'planning'],
  ['Design architecture for scalable SaaS platform', 'architecture'],
  ['Why does the build fail?', 'research'],
  ['Explain how to add a route', 'research'],
  ['Compare Postgres and MySQL', 'research'],
  ['does intword support negative numbers?', 'research'],
  ['Is the cache safe across threads? Look at store.ts.', 'research'],
  ['find bugs in time.py', 'review'],
  ['check if this is safe to merge', 'review'],
  ['Find bugs in time.py and fix them', 'coding'],
  ['Does it handle NaN? If not, add that.', 'coding'],
  ['Can you get the tests green?', 'coding'],
  ['Do the migration to ESM', 'coding'],
  ['Can you do the migration to ESM?', 'coding'],
  ['is this safe to merge', 'research'],
  ['does intword support negative numbers', 'research'],
  ['Does not work on Windows', 'coding'],
  ['partition_all loops forever. Why?', 'research'],
  ['look at time.py and tell me if it rounds', 'research'],
  ['Fix the loop and tell me why it hung', 'coding'],
  ['In time.py, does naturaldelta round?', 'research'],
  ['when was intword added?', 'research'],
  ['When the list is empty, it crashes. Right?', 'coding'],
  ['any bugs in time.py?', 'research'],
  ['find the bug in time.py', 'review'],
  ['修复登录错误', 'coding'],
  ['设计并实现缓存', 'coding'],
  ['请重构解析器', 'refactor'],
  ['审查 src/sum.js 的安全问题', 'review'],
  ['对这段代码进行审查', 'review'],
  ['设计一个可扩展的架构', 'architecture'],
  ['制定迁移计划', 'planning'],
  ['调研消息队列', 'research'],
])('"%s" is %s', (task, intent) => {
  expect(readIntent(task).intent).toBe(intent);
});

test('names the keywords that decided, and is less sure where they disagree', () => {
  const clear = readIntent('Implement a cache');
  const mixed = readIntent('Design and implement a cache');
  expect([clear.keywords, mixed.keywords]).toEqual([['implement'], ['implement']]);
  expect(mixed.confidence).toBeLessThan(clear.confidence);
  expect(readIntent('zebra crossing')).toEqual({ intent: 'coding', confidence: 0.5, keywords: [] });
});
