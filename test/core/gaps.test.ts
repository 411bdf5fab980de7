import { expect, test } from 'vitest';
import { gapsOf } from '../../src/core/gaps.ts';

test.each([
  [[1], ['1: No test runs this line.']],
  [
    [3, 4, 9],
    ['3: No test runs lines 3 to 4.', '9: No test runs this line.'],
  ],
  [[45, 46, 48, 50], ['45: No test runs 4 of the lines 45 to 50.']],
  [[1, 2, 10, 20, 30, 40], ['1: No test runs 6 changed lines of this file, in 5 places from here to line 40.']],
])('the unrun lines %j are told by place', (lines, expected) => {
  const gaps = gapsOf({ lines: { changed: 9, notRun: lines.map((line) => ({ file: 'a.js', line })) } });
  expect(gaps.map(({ line, message }) => `${line}: ${message}`)).toEqual(expected);
});
